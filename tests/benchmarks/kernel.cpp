// Times whole-launch counting against a native counter for the same transpose, and the steps that follow an edit.
// Exits with 1 if the counts differ or if a launch of real size or a grid of layouts takes over a tenth as long.
#include "model/advice/tiles/layoutgrid.h"
#include "model/frontends/cuda/compile.h"
#include "model/memory/catalog.h"
#include "model/program/fold/fold.h"
#include "model/program/run/launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <sstream>
#include <thread>

namespace {

using namespace coalescope;
using Words = std::array<std::uint64_t, 32>;

std::uint64_t sectors(Words words)
{
    for (std::uint64_t& word : words)
        word /= 8;
    std::sort(words.begin(), words.end());
    return static_cast<std::uint64_t>(std::unique(words.begin(), words.end()) - words.begin());
}

std::uint64_t wavefronts(Words words)
{
    std::sort(words.begin(), words.end());
    Words depth{};
    std::for_each(words.begin(), std::unique(words.begin(), words.end()), [&](auto word) { ++depth[word % 32]; });
    return *std::max_element(depth.begin(), depth.end());
}

/// What a kernel's author would write to count transpose_tiled.cu, on one thread.
Counts countByHand(std::uint64_t n)
{
    Counts counts;
    for (std::uint64_t by = 0; by < n; by += 32) {
        for (std::uint64_t bx = 0; bx < n; bx += 32) {
            for (std::uint64_t row = 0; row < 32; ++row) {
                Words in;
                Words out;
                Words write;
                Words read;
                for (std::uint64_t lane = 0; lane < 32; ++lane) {
                    in[lane] = (by + row) * n + bx + lane;
                    out[lane] = (bx + row) * n + by + lane;
                    write[lane] = row * 32 + lane;
                    read[lane] = lane * 32 + row;
                }
                counts.sectors += sectors(in) + sectors(out);
                counts.wavefronts += wavefronts(write) + wavefronts(read);
            }
        }
    }
    return counts;
}

double medianMilliseconds(int runs, const std::function<void()>& action)
{
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        action();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

Kernel compiled(const std::string& file, const KernelOptions& options = {})
{
    std::ostringstream text;
    text << std::ifstream(COALESCOPE_SOURCE_DIR "/tests/data/h100/kernels/" + file).rdbuf();
    return compileKernel(text.str(), options, architectureNamed("sm_90"));
}

Counts timedLaunch(const std::string& file, const KernelOptions& options, double& milliseconds)
{
    Counts all;
    milliseconds = medianMilliseconds(3, [&] {
        all = {};
        for (const SiteTotals& site : countExactly(compiled(file, options)).sites)
            all += site.counts;
    });
    fmt::print("{}: {} requests in {:.1f} ms\n", file, all.requests, milliseconds);
    return all;
}

} // namespace

int main()
{
    const auto visit = [](const IssuedRequest&) { return true; };
    const Pattern pattern{.index = "(threadIdx.x * stride + offset) % 1024", .when = "threadIdx.x < n"};
    fmt::print("a pattern, compiled and one warp run: {:.3f} ms\n", medianMilliseconds(101, [&] {
                   runWarp(compilePattern(pattern, {}, architectureNamed("sm_90")), 0, 0, visit);
               }));
    for (const char* file : {"transpose_tiled.cu", "fft_radix2.cu", "gemm_register_tiles.cu"})
        fmt::print("{}, compiled and one warp run: {:.2f} ms\n", file,
                   medianMilliseconds(21, [&] { runWarp(compiled(file), 0, 0, visit); }));

    double ours = 0;
    timedLaunch("gemm_tiled.cu", {.grid = Dim3{32, 32}, .values = {{"n", "1024"}}}, ours);
    timedLaunch("gather_rows.cu",
                {.grid = Dim3{65536},
                 .values = {{"n", "8388608"}},
                 .contents = {{"index", {.kind = ArrayContents::Kind::Random, .high = 1 << 20}}}},
                ours);
    const Counts counted = timedLaunch("transpose_tiled.cu", {.grid = Dim3{256, 256}, .values = {{"n", "8192"}}}, ours);
    Counts expected;
    const double native = medianMilliseconds(3, [&] { expected = countByHand(8192); });
    fmt::print("the native counter: {:.0f} ms; ours on {} threads takes {:.2f} times that\n", native,
               std::thread::hardware_concurrency(), ours / native);
    double slowest = 0;
    const std::array<std::pair<const char*, KernelOptions>, 3> realSizes{
        {{"gemm_rows_on_x.cu", {.grid = Dim3{128, 128}, .values = {{"n", "4096"}}}},
         {"transpose_tiled.cu", {.grid = Dim3{1024, 1024}, .values = {{"n", "32768"}}}},
         {"../../guarded_copy.cu", {}}}};
    for (const auto& [file, options] : realSizes) {
        double milliseconds = 0;
        timedLaunch(file, options, milliseconds);
        fmt::print("  that is {:.4f} times the native counter\n", milliseconds / native);
        slowest = std::max(slowest, milliseconds);
    }
    const TileInput tile{.layout = "(64,64):(64,1)",
                         .type = "half",
                         .uses = {{"store(lane/8, lane%8*8):16"}, {"ldmatrix.x4(lane%16, lane/16*8)"}}};
    const double grid = medianMilliseconds(21, [&] { layoutGridOf(tile, {GpuChoice()}); });
    fmt::print("a tile's grid of layouts: {:.2f} ms, {:.4f} times the native counter\n", grid, grid / native);

    const bool agrees = counted.sectors == expected.sectors && counted.wavefronts == expected.wavefronts;
    return agrees && slowest <= native / 10 && grid <= native / 10 ? 0 : 1;
}
