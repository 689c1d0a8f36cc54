#pragma once

#include <cstddef>
#include <cstdint>

// docs/limits.md lists these.
namespace coalescope::ir::limits {

constexpr std::size_t sourceBytes = std::size_t{2} << 20;
constexpr std::size_t headers = 200; ///< and how deep they may nest
constexpr std::size_t includedBytes = std::size_t{16} << 20; ///< with each header as often as it is included
constexpr std::size_t nameBytes = 4096;
constexpr std::size_t macroTokens = 1'000'000;
constexpr std::size_t macroParameters = 256;
constexpr int nesting = 256; ///< of brackets, statements and macro arguments
constexpr int loweringDepth = 512; ///< the same once calls are inlined; also the length of a chain of operators
constexpr int callDepth = 64;
constexpr int typeDepth = 32;
constexpr std::uint64_t loweringWork = 4'000'000; ///< syntax nodes and scalars visited
constexpr std::size_t steps = 500'000; ///< of a program, before the dead ones are removed
constexpr int unrolledTrips = 256;
constexpr int mergedTrips = 4096; ///< where only unrolling gives the result: in a constant, and to merge accesses
constexpr std::uint64_t unrolledWork = 150'000;
constexpr std::size_t trackedScalars = 4096; ///< the values in a larger per-thread array are unknown
constexpr std::int64_t typeBytes = std::int64_t{1} << 40;
constexpr int copyParts = 256;
constexpr std::size_t sites = 10'000;
constexpr std::size_t arrays = 1000;
constexpr std::size_t parameters = 4096;
constexpr std::uint64_t runWork = 200'000'000; ///< about one for each step that a warp runs
constexpr std::uint64_t countedLoopWork = 10 * runWork; ///< the same in a loop whose counter nears its bound
constexpr std::uint64_t launchWork = 1'000'000'000'000; ///< the same for all warps that are counted
constexpr std::uint64_t launchThreads = std::uint64_t{1} << 44;

} // namespace coalescope::ir::limits
