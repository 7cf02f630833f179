"""Files for the agent that are made from the memories: rules and skills."""
