"""Every law, by name."""

from core.errors import InputError
from core.soil.law import Law
from core.soil.modulus import MODULUS_LAWS
from core.soil.strain_laws import STRAIN_LAWS

LAWS = {law.name: law for law in (*STRAIN_LAWS, *MODULUS_LAWS)}


def law_named(text: str) -> Law:
    """By its name or its title, in any letter case."""
    for law in LAWS.values():
        if text.casefold().replace("_", "-") in (law.name, law.title.casefold()):
            return law
    raise InputError(f"There is no law '{text}'. The laws are: {', '.join(LAWS)}.")
