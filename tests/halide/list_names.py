#!/usr/bin/env python3
"""Prints the public names of Halide.h, one to a line, as tests/halide/public_names.txt holds them.

usage: tests/halide/list_names.py HALIDE/include/Halide.h > tests/halide/public_names.txt
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]

RECORDS = {"CXXRecordDecl", "ClassTemplateDecl"}
TYPES = RECORDS | {"EnumDecl", "TypeAliasDecl", "TypeAliasTemplateDecl", "TypedefDecl"}
VALUES = {"FunctionDecl", "FunctionTemplateDecl", "CXXMethodDecl", "FieldDecl", "VarDecl", "UsingDecl"}
# The classes whose members a generator's Input and Output have. Their bases are chosen by templates.
HIDDEN_BASES = {
    "GeneratorInput": [
        "GeneratorInput_Buffer",
        "GeneratorInput_Func",
        "GeneratorInput_Arithmetic",
        "GeneratorInput_DynamicScalar",
    ],
    "GeneratorOutput": ["GeneratorOutput_Buffer", "GeneratorOutput_Func", "GeneratorOutput_Arithmetic"],
    "GeneratorParam": ["GeneratorParamImpl", "GeneratorParam_LoopLevel", "GeneratorParam_Enum"],
}


def clang(header: str, *flags: str) -> str:
    command = ["clang++-19", "-std=c++17", "-w", "-x", "c++", *flags, header]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def declarations(header: str) -> Iterator[Node]:
    flags = ["-ast-dump=json", "-ast-dump-filter=alide"]
    text = clang(header, "-fsyntax-only", *(word for flag in flags for word in ("-Xclang", flag)))
    decoder = json.JSONDecoder()
    at = text.find("{")
    while at >= 0:
        node, end = decoder.raw_decode(text, at)
        yield node
        at = text.find("{", end)


def definition(node: Node) -> Node:
    if node["kind"] == "ClassTemplateDecl":
        return next(inner for inner in node["inner"] if inner["kind"] == "CXXRecordDecl")
    return node


def is_word(node: Node) -> bool:
    return bool(re.fullmatch(r"\w+", node.get("name", ""))) and not node.get("isImplicit")


class Names:
    def __init__(self) -> None:
        self.public: list[tuple[list[str], Node]] = []
        self.internal: dict[str, Node] = {}

    def read_namespace(self, node: Node, path: list[str]) -> None:
        for inner in node.get("inner", []):
            if inner["kind"] == "NamespaceDecl":
                self.read_namespace(inner, [*path, inner["name"]] if "name" in inner else path)
            elif "Internal" not in path and "parentDeclContextId" not in inner:
                self.public.append((path, inner))
            elif inner["kind"] in RECORDS and definition(inner).get("completeDefinition"):
                self.internal[inner["name"]] = definition(inner)

    def members(self, record: Node) -> Iterator[Node]:
        """With those of its bases in Internal."""
        is_public = record["tagUsed"] != "class"
        for inner in record.get("inner", []):
            if inner["kind"] == "AccessSpecDecl":
                is_public = inner["access"] == "public"
            elif is_public and inner.get("name") != record["name"]:
                yield inner
        bases = [base["type"]["qualType"] for base in record.get("bases", []) if base["access"] == "public"]
        for base in bases + HIDDEN_BASES.get(record["name"], []):
            if hidden := self.internal.get(base.split("<")[0].split("::")[-1]):
                yield from self.members(hidden)

    def lines(self, path: list[str], node: Node) -> Iterator[str]:
        if node["kind"] == "EnumDecl":
            scope = [*path, node["name"]] if "scopedEnumTag" in node else path
            for inner in node.get("inner", []):
                if inner["kind"] == "EnumConstantDecl":
                    yield "value " + "::".join([*scope, inner["name"]])
        if not is_word(node) or node["kind"] not in TYPES | VALUES:
            return
        path = [*path, node["name"]]
        yield ("type " if node["kind"] in TYPES else "value ") + "::".join(path)
        if node["kind"] in RECORDS:
            for member in self.members(definition(node)):
                yield from self.lines(path, member)


def runtime_lines(node: Node) -> Iterator[str]:
    """The C interface of the runtime, which lies in no namespace."""
    for inner in [node, *(node.get("inner", []) if node["kind"] == "EnumDecl" else [])]:
        if inner.get("name", "").startswith("halide_") and inner["kind"] in TYPES | VALUES | {"EnumConstantDecl"}:
            yield ("type " if inner["kind"] in TYPES else "value ") + inner["name"]


def macro_lines(header: str) -> Iterator[str]:
    guards = re.findall(r"^#ifndef (\w+)\n#define \1\w*$", Path(header).read_text(), re.MULTILINE)
    for name in re.findall(r"^#define ((?:halide|_halide_user)\w+)", clang(header, "-E", "-dM"), re.M | re.I):
        if name not in guards and not name.endswith("_H"):
            yield "macro " + name


def main() -> None:
    header = sys.argv[1]
    names = Names()
    lines = set(macro_lines(header))
    for node in declarations(header):
        if node["kind"] == "NamespaceDecl" and node["name"] == "Halide":
            names.read_namespace(node, ["Halide"])
        else:
            lines.update(runtime_lines(node))
    lines.update(line for path, node in names.public for line in names.lines(path, node))
    print("\n".join(sorted(lines, key=lambda line: line.split()[::-1])))


main()
