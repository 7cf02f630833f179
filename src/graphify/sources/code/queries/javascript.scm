(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @function
(field_definition property: (_) @field value: (_)? @value)
(class_heritage [(identifier) (member_expression)] @base)
(formal_parameters (_) @local)
