"""What describe.c prints."""

from __future__ import annotations

from typing import Any, TypedDict

Schema = dict[str, Any]

NOTICE = "Generated from src/ by `./dev generate`. Do not edit."


class Option(TypedDict):
    name: str
    type: str
    help: str
    choices: list[str]


class WithOptions(TypedDict):
    options: list[Option]


class Command(WithOptions, total=False):
    details: int


class Record(TypedDict):
    always: dict[str, Schema]
    all: dict[str, Schema]


class Target(TypedDict):
    name: str
    title: str
    versions: str


class Core(TypedDict):
    codes: list[str]
    targets: list[Target]
    records: list[Record]
    report: int
    commands: dict[str, Command]


def pascal_case(name: str) -> str:
    return name.title().replace("_", "")


def choice_name(option: Option) -> str:
    """What the type of an option's choices is called."""
    return "Level" if option["name"] == "only" else pascal_case(option["name"])


def package_commands(core: Core) -> dict[str, list[Option]]:
    """The options of each command that is a function of that name in the packages."""
    return {name: command["options"] for name, command in core["commands"].items() if name != "sort_edges"}
