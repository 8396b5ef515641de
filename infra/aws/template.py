"""Reads `template.yaml`, so that local runs and builds are made from what is deployed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

FUNCTION = "AWS::Serverless::Function"
NO_VALUE = {"Ref": "AWS::NoValue"}


@dataclass(frozen=True)
class Function:
    name: str  # "generate_map"
    logical_id: str
    properties: dict[str, Any]  # with the globals merged in

    @property
    def bundle(self) -> str:
        """Which of the dependency sets in `requirements/` it is built with."""
        return str(template()["Resources"][self.logical_id]["Metadata"]["Bundle"])

    @property
    def handler(self) -> str:
        return str(self.properties["Handler"])

    @property
    def timeout_s(self) -> int:
        return int(self.properties["Timeout"])

    @property
    def variables(self) -> dict[str, Any]:
        return dict(self.properties["Environment"]["Variables"])

    def events(self, kind: str) -> list[dict[str, Any]]:
        every = self.properties.get("Events", {}).values()
        return [event["Properties"] for event in every if event["Type"] == kind]

    @property
    def queue_readers(self) -> list[dict[str, Any]]:
        every = resources("AWS::Lambda::EventSourceMapping").values()
        return [one for one in every if one["FunctionName"] == {"Ref": self.logical_id}]


def template_path() -> Path:
    """The wheel carries a copy beside this module."""
    packaged = Path(__file__).with_name("template.yaml")
    return packaged if packaged.exists() else Path(__file__).parents[2] / "template.yaml"


@cache
def template() -> dict[str, Any]:
    loaded: dict[str, Any] = yaml.load(template_path().read_text(encoding="utf-8"), _Loader)
    return loaded


def defaults() -> dict[str, str]:
    specs = template()["Parameters"].items()
    return {name: str(spec["Default"]) for name, spec in specs if "Default" in spec}


def resources(kind: str) -> dict[str, dict[str, Any]]:
    """The properties of each resource of one type, by logical id."""
    every = template()["Resources"].items()
    return {name: one.get("Properties", {}) for name, one in every if one["Type"] == kind}


@cache
def functions() -> dict[str, Function]:
    shared = template()["Globals"]["Function"]
    found = {}
    for logical_id, own in resources(FUNCTION).items():
        variables = shared["Environment"]["Variables"] | own.get("Environment", {}).get(
            "Variables", {}
        )
        name = own["Handler"].split(".")[1]
        found[name] = Function(
            name, logical_id, shared | own | {"Environment": {"Variables": variables}}
        )
    return found


def resolve(value: Any, known: Mapping[str, str]) -> Any:
    """Evaluate intrinsic functions. `known` is keyed as Sub spells them: "Table", "Table.Arn"."""
    match value:
        case {"Ref": "AWS::NoValue"}:
            return NO_VALUE
        case {"Ref": name} | {"Fn::GetAtt": name}:
            return known[name]
        case {"Fn::Sub": text}:
            return re.sub(r"\$\{([^}]+)\}", lambda found: known[found[1]], text)
        case {"Fn::If": [condition, then, otherwise]}:
            holds = resolve(template()["Conditions"][condition], known)
            return resolve(then if holds else otherwise, known)
        case {"Fn::Equals": [left, right]}:
            return resolve(left, known) == resolve(right, known)
        case {"Fn::FindInMap": path}:
            mapping, row, column = resolve(path, known)
            return template()["Mappings"][mapping][row][column]
        case dict():
            resolved = {key: resolve(inner, known) for key, inner in value.items()}
            return {key: inner for key, inner in resolved.items() if inner != NO_VALUE}
        case list():
            return [one for inner in value if (one := resolve(inner, known)) != NO_VALUE]
    return value


class _Loader(yaml.CSafeLoader):
    """Reads CloudFormation's short forms, such as `!Ref`, as their long ones."""

    def construct_intrinsic(self, tag: str, node: yaml.Node) -> dict[str, Any]:
        name = tag if tag in ("Ref", "Condition") else f"Fn::{tag}"
        if isinstance(node, yaml.SequenceNode):
            return {name: self.construct_sequence(node, deep=True)}
        return {name: node.value}


_Loader.add_multi_constructor("!", _Loader.construct_intrinsic)
