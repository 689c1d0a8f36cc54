#!/usr/bin/env python3
"""Measures single cp.async requests, or single wmma loads and stores, and prints a JSON line for each.

Usage: measure_async.py copies|fragments   It needs nvcc, Nsight Compute and the GPU.
"""

import csv
import itertools
import json
import pathlib
import random
import subprocess
import sys
import tempfile
from typing import Any

Case = dict[str, Any]

COPY_KERNEL = """
struct Lanes { int from[32], to[32]; };
template <int Bytes, bool SkipsL1> __global__ void copy(const char* source, const __grid_constant__ Lanes lanes) {
  __shared__ __align__(128) char staged[32768];
  unsigned to = __cvta_generic_to_shared(staged) + lanes.to[threadIdx.x];
  const char* from = source + lanes.from[threadIdx.x];
  if (lanes.from[threadIdx.x] >= 0) {
    if (SkipsL1) asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"(to), "l"(from));
    else asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" :: "r"(to), "l"(from), "n"(Bytes));
  }
  asm volatile("cp.async.wait_all;");
}
"""
COPY_COUNTERS = {"wavefronts": ["smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_ldgsts"]}

FRAGMENT_KERNEL = """
__global__ void fragment{number}(char* memory, unsigned* sink) {{
  __shared__ __align__(128) char tile[32768];
  using namespace nvcuda::wmma;
  {element}* place = ({element}*)({where} + {start});
  fragment<{use}, {m}, {n}, {k}, {type}{layout}> part;
  {body}
}}
"""
# The sum keeps the load, and the store that no run makes adds no request.
LOAD = ("load_matrix_sync(part, place, {pitch}{memory_layout}); unsigned sum = 0;"
        " for (int i = 0; i < sizeof(part.x) / 4; ++i) sum = sum * 3 + ((unsigned*)part.x)[i];"
        " if (sum == 12345 && sink) *sink = sum;")
STORE = ("for (int i = 0; i < part.num_elements; ++i) part.x[i] = (int)threadIdx.x + i;"
         " store_matrix_sync(place, part, {pitch}{memory_layout}); if (sink) *sink = tile[(size_t)sink & 255];")
FRAGMENT_COUNTERS = {
    "global_requests": [f"l1tex__t_requests_pipe_lsu_mem_global_op_{op}" for op in ("ld", "st")],
    "sectors": [f"l1tex__t_sectors_pipe_lsu_mem_global_op_{op}" for op in ("ld", "st")],
    "shared_requests": [f"smsp__sass_inst_executed_op_{op}"
                        for op in ("shared_ld", "ldsm", "shared_st", "shared_stsm")],
    "wavefronts": [f"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{op}" for op in ("ld", "st")],
}
BYTES = {"half": 2, "__nv_bfloat16": 2, "signed char": 1, "float": 4, "int": 4, "double": 8}


def copy_cases() -> list[Case]:
    chance = random.Random(1)

    def pattern(width: int) -> list[int]:
        kind = chance.choice(["dense", "dense", "rows", "rows", "rows", "swizzled", "strided", "random"])
        start = chance.choice([0, 0, 0, 0, width, 32, 64])
        if kind == "strided":
            stride = chance.choice([2, 3, 4, 8, 32])
            return [start + lane * stride * width for lane in range(32)]
        if kind == "random":
            return [slot * width for slot in chance.sample(range(chance.choice([32, 64, 512])), 32)]
        across = 32 if kind == "dense" else chance.choice([2, 4, 8, 16])
        pitch = chance.choice([across * width, across * width + 16, 256, 512])
        flip = kind == "swizzled"
        return [start + lane // across * pitch + ((lane ^ (lane // across * flip)) % across) * width
                for lane in range(32)]

    cases = []
    for _, (width, skips_l1) in itertools.product(range(150), [(4, False), (8, False), (16, False), (16, True)]):
        active = chance.choice([32, 32, 32, 32, 32, 20, 9])
        sources = [address if lane < active else -1 for lane, address in enumerate(pattern(width))]
        cases.append({"width": width, "skips_l1": skips_l1, "from": sources, "to": pattern(width)})
    return cases


def copy_program(cases: list[Case]) -> str:
    def listed(numbers: list[int]) -> str:
        return "{" + ",".join(map(str, numbers)) + "}"

    launches = "".join(f"copy<{case['width']}, {int(case['skips_l1'])}><<<1, 32>>>"
                       f"(memory, {{{listed(case['from'])}, {listed(case['to'])}}});\n" for case in cases)
    return COPY_KERNEL + main_with(launches)


def fragment_cases() -> list[Case]:
    wide = [(16, 16, 16), (32, 8, 16), (8, 32, 16)]
    kinds = [(shape, use, name) for shape in wide for use in "ab" for name in ("half", "__nv_bfloat16", "signed char")]
    kinds += [(shape, use, name) for shape in wide for use in "cd" for name in ("half", "float", "int")]
    kinds += [((16, 16, 8), use, "float") for use in "abcd"] + [((8, 8, 4), use, "double") for use in "abcd"]
    return [{"shape": shape, "use": use, "type": name, "layout": layout, "space": space, "pitch_bytes": pitch}
            for (shape, use, name), layout, space, pitch
            in itertools.product(kinds, ["row", "col"], ["global", "shared"], [256, 272])]


def fragment_program(cases: list[Case]) -> str:
    text = "#include <cuda_bf16.h>\n#include <mma.h>\n"
    for number, case in enumerate(cases):
        is_factor = case["use"] in "ab"
        body = (STORE if case["use"] == "d" else LOAD).format(
            pitch=case["pitch_bytes"] // BYTES[case["type"]],
            memory_layout="" if is_factor else f", mem_{case['layout']}_major")
        text += FRAGMENT_KERNEL.format(
            number=number, element=case["type"], where="memory" if case["space"] == "global" else "tile", start=0,
            use=f"matrix_{case['use']}" if is_factor else "accumulator", **dict(zip("mnk", case["shape"])),
            type="precision::tf32" if is_factor and case["type"] == "float" else case["type"],
            layout=f", {case['layout']}_major" if is_factor else "", body=body)
    return text + main_with("".join(f"fragment{number}<<<1, 32>>>(memory, 0);\n" for number in range(len(cases))))


def main_with(launches: str) -> str:
    return f"int main() {{ char* memory; cudaMalloc(&memory, 1 << 20);\n{launches}return cudaDeviceSynchronize(); }}\n"


def measure(cases: list[Case], program: str, counters: dict[str, list[str]]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "cases.cu").write_text(program)
        subprocess.run(["nvcc", "-O3", "-arch=sm_90", "cases.cu", "-o", "cases"], cwd=folder, check=True)
        metrics = ",".join(name + ".sum" for names in counters.values() for name in names)
        text = subprocess.check_output(["ncu", "--clock-control", "none", "--csv", "--metrics", metrics, "./cases"],
                                       cwd=folder, text=True)
    values = {(int(row["ID"]), row["Metric Name"]): int(row["Metric Value"].replace(",", ""))
              for row in csv.DictReader(line for line in text.splitlines() if line.startswith('"'))}
    for number, case in enumerate(cases):
        measured = {key: sum(values[number, name + ".sum"] for name in names) for key, names in counters.items()}
        print(json.dumps(case | {"measured": measured}, separators=(",", ":")))


if __name__ == "__main__":
    if sys.argv[1:] == ["copies"]:
        measure(copy_cases(), copy_program(copy_cases()), COPY_COUNTERS)
    elif sys.argv[1:] == ["fragments"]:
        measure(fragment_cases(), fragment_program(fragment_cases()), FRAGMENT_COUNTERS)
    else:
        sys.exit(__doc__)
