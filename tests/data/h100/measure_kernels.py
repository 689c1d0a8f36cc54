#!/usr/bin/env python3
"""Measures the kernels in kernels/ with Nsight Compute and prints the records of kernels/measured.json.

Usage: measure_kernels.py [--arch sm_90] [FILE.cu ...]     Needs nvcc, ncu and a GPU.

A file holds one kernel of its own name. Its `// launch:` line gives the grid, the block, and every scalar argument and
template parameter. Each pointer gets an allocation of its own, zeroed or filled as a `// contents: NAME = FORMULA` line
says. The `compiled` note of a record is written after reading the disassembly, and is kept from the existing file.
"""
import argparse
import csv
import json
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

KERNELS = Path(__file__).resolve().parent / "kernels"
GLOBAL = "l1tex__t_{}_pipe_lsu_mem_global_op_{}.sum"
WAVEFRONTS = "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{}.sum"
EXECUTED = "smsp__sass_inst_executed_op_shared_{}.sum"
COUNTERS = {
    ("global", "load", "requests"): [GLOBAL.format("requests", "ld")],
    ("global", "load", "sectors"): [GLOBAL.format("sectors", "ld")],
    ("global", "store", "requests"): [GLOBAL.format("requests", "st")],
    ("global", "store", "sectors"): [GLOBAL.format("sectors", "st")],
    ("global", "atomic", "requests"): [GLOBAL.format("requests", op) for op in ("atom", "red")],
    ("global", "atomic", "sectors"): [GLOBAL.format("sectors", op) for op in ("atom", "red")],
    ("shared", "load", "requests"): [EXECUTED.format("ld"), "smsp__inst_executed_op_ldsm.sum"],
    ("shared", "load", "wavefronts"): [WAVEFRONTS.format("ld")],
    ("shared", "store", "requests"): [EXECUTED.format("st"), "smsp__inst_executed_op_ldgsts.sum"],
    ("shared", "store", "wavefronts"): [WAVEFRONTS.format("st"),
                                        "smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_ldgsts.sum"],
    ("shared", "atomic", "requests"): ["smsp__inst_executed_op_shared_atom.sum"],
    ("shared", "atomic", "wavefronts"): [WAVEFRONTS.format("atom")],
}
MISSES = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_miss.sum"

LAUNCHER = """#include "{path}"
#include <vector>

template <typename T, typename Formula>
static T* filled(Formula formula) {{
  std::vector<T> values(1 << 12);
  for (int i = 0; i < int(values.size()); ++i) values[i] = formula(i);
  T* array;
  cudaMalloc(&array, values.size() * sizeof(T));
  cudaMemcpy(array, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return array;
}}

namespace {{
struct Zeroed {{
  template <typename T>
  operator T*() const {{
    T* array;
    cudaMalloc(&array, 1 << 24);
    cudaMemset((void*)array, 0, 1 << 24);
    return array;
  }}
}};
}}

void launch_{name}() {{ {kernel}<<<dim3({grid}), dim3({block}), {dynamic}>>>({arguments}); }}
"""

Record = dict[str, Any]


def describe(path: Path) -> Record:
    text = path.read_text()
    values = dict(word.split("=") for word in re.findall(r"// launch:(.*)", text)[0].split())
    record = {"file": path.name, "grid": values.pop("grid"), "block": values.pop("block")}
    record["set"] = {name: int(value) if value.isdigit() else value for name, value in values.items()}
    if contents := dict(re.findall(r"// contents: (\w+) = (.*)", text)):
        record["contents"] = contents
    return record


def names(parameters: str) -> list[tuple[str, str]]:
    """Each declaration with the name that it declares."""
    return [(parameter, re.findall(r"\w+", parameter)[-1]) for parameter in parameters.split(",")]


def launcher(path: Path, record: Record) -> str:
    text, name = path.read_text(), path.stem
    head = re.search(r"(?:template <([^\n]*)>\s*)?__global__[^\n]*\b" + name + r"\(([^)]*)\)", text)
    assert head, f"{path} has no kernel {name}"
    arguments = []
    for declaration, parameter in names(head[2]):
        if parameter in record.get("contents", {}):
            element = declaration.split("*")[0].replace("const", "")
            arguments.append(f"filled<{element}>([](int i) {{ return {record['contents'][parameter]}; }})")
        else:
            arguments.append("Zeroed()" if "*" in declaration else str(record["set"][parameter]))
    kernel = name + ("<" + ", ".join(str(record["set"][p]) for _, p in names(head[1])) + ">" if head[1] else "")
    return LAUNCHER.format(path=path, name=name, kernel=kernel, grid=record["grid"], block=record["block"],
                           dynamic=8192 if "extern __shared__" in text else 0, arguments=", ".join(arguments))


def build(paths: list[Path], records: list[Record], folder: Path, arch: str) -> Path:
    def compile_one(path: Path, record: Record) -> str:
        source = folder / path.name
        source.write_text(launcher(path, record))
        subprocess.run(["nvcc", "-O3", "-std=c++17", f"-arch={arch}", "-c", source, "-o", f"{source}.o"], check=True)
        return f"{source}.o"

    with ThreadPoolExecutor() as pool:
        objects = list(pool.map(compile_one, paths, records))
    calls = "".join(f"  void launch_{path.stem}();\n  launch_{path.stem}();\n" for path in paths)
    (folder / "main.cu").write_text("int main() {\n" + calls + "  return cudaDeviceSynchronize();\n}\n")
    subprocess.run(["nvcc", f"-arch={arch}", folder / "main.cu", *objects, "-o", folder / "all"], check=True)
    return folder / "all"


def profile(program: Path) -> list[dict[str, int]]:
    metrics = sorted({metric for group in COUNTERS.values() for metric in group} | {MISSES})
    report = subprocess.run(["ncu", "--clock-control", "none", "--cache-control", "all", "--csv",
                             "--print-units", "base", "--metrics", ",".join(metrics), program],
                            check=True, stdout=subprocess.PIPE, text=True)
    launches: dict[str, dict[str, int]] = {}
    for row in csv.DictReader(line for line in report.stdout.splitlines() if line.startswith('"')):
        launches.setdefault(row["ID"], {})[row["Metric Name"]] = int(row["Metric Value"].replace(",", ""))
    return list(launches.values())


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--arch", default="sm_90")
    options.add_argument("files", nargs="*", type=Path)
    chosen = options.parse_args()
    paths = sorted(path.resolve() for path in chosen.files or KERNELS.glob("*.cu"))
    records = [describe(path) for path in paths]
    notes = {record["file"]: record for record in json.loads((KERNELS / "measured.json").read_text())}
    with tempfile.TemporaryDirectory() as folder:
        launches = profile(build(paths, records, Path(folder), chosen.arch))
    for record, counters in zip(records, launches, strict=True):
        record["compiled"] = notes.get(record["file"], {}).get("compiled", "not read yet")
        measured: Record = record.setdefault("measured", {})
        for (space, operation, count), metrics in COUNTERS.items():
            if (value := sum(counters[metric] for metric in metrics)) or operation != "atomic":
                measured.setdefault(space, {}).setdefault(operation, {})[count] = value
        record["l1_miss_sectors"] = counters[MISSES]
    print("[\n" + ",\n".join(json.dumps(record) for record in records) + "\n]")


if __name__ == "__main__":
    main()
