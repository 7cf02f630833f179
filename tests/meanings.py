"""Notes that only a model can match with the query, and the settings that choose a model."""

import os
from pathlib import Path

NOTES = {
    "Vehicle.md": "The mechanic replaced the brakes and the gearbox of the automobile.",
    "Baking.md": "Knead the dough, let it rise overnight, and bake the loaf in a hot oven.",
    "Money.md": "The invoice was paid late, so the bank charged interest on the overdraft.",
    "Deploys.md": "Roll out the container to the cluster and watch the health checks.",
}
QUERY = "car repair garage"


def configure(**settings):
    file = Path(os.environ["GRAPHIFY_HOME"], "config", "config.toml")
    file.parent.mkdir(exist_ok=True)
    file.write_text("".join(f'embedding_{name} = "{value}"\n' for name, value in settings.items()))
