#include "model/lessons/glossary.h"

namespace coalescope {

std::span<const GlossaryEntry> glossary()
{
    static constexpr GlossaryEntry entries[]{
        {"aligned", "Starting at an address that is a multiple of a given size."},
        {"atomic", "A read, change and write of one address that no other thread can interrupt."},
        {"bank",
         "One of the slices of shared memory that work side by side. Consecutive words lie in consecutive banks, and a "
         "bank delivers one word a pass."},
        {"barrier", "A point, such as __syncthreads(), that no warp of a block passes until all have reached it."},
        {"block", "Threads that run on one multiprocessor, share its shared memory, and can wait for one another."},
        {"broadcast", "One word handed to several lanes at no extra cost."},
        {"burst",
         "The run of neighbouring bytes that DRAM delivers for one access. Part of one takes as long as all of it."},
        {"CC",
         "Compute capability: NVIDIA's number for a generation of GPUs. CC 1.0 is from 2006, and an H100 has CC 9.0."},
        {"coalesce", "To serve the lanes of one request with a few large transfers, not one each."},
        {"conflict",
         "A wavefront beyond those required, because lanes of one group want different words of one bank. Atomics also "
         "take turns on the same word."},
        {"DRAM", "The GPU's main memory, behind the caches."},
        {"efficiency",
         "Bytes used over bytes moved. In shared memory, ideal wavefronts over actual ones. It is not a speed."},
        {"half-warp", "Lanes 0 to 15, or 16 to 31."},
        {"L1", "The small cache inside each multiprocessor."},
        {"L2", "The large cache that all multiprocessors share."},
        {"lane", "One thread's place in its warp."},
        {"line", "The aligned stretch of memory that a cache keeps under one tag, most often 128 bytes."},
        {"padding", "Unused elements added to each row, to move the next row to other banks or onto a boundary."},
        {"pitch", "The distance in memory from one row of a 2D array to the next."},
        {"quarter-warp", "Eight consecutive lanes."},
        {"request", "One memory instruction, issued by one warp with at least one active lane."},
        {"sector",
         "The least that a GPU moves to or from global memory: an aligned 32 bytes on NVIDIA's current GPUs."},
        {"segment", "An aligned 32, 64 or 128 bytes that a CC 1.x GPU moves in one transaction."},
        {"stride", "The distance between the addresses of neighbouring lanes."},
        {"swizzle",
         "A shuffle of the columns within each row, usually by XOR with the row, that spreads a column over the "
         "banks."},
        {"tile", "A small rectangle of a matrix, which a block copies to shared memory to use it many times."},
        {"transaction",
         "One transfer of an aligned piece of global memory: a sector, a line or a segment, by generation."},
        {"warp",
         "Threads that issue each instruction together: 32 on NVIDIA, and 32 or 64 on AMD, which calls it a wave."},
        {"wavefront",
         "One pass through the banks of shared memory. This is Nsight Compute's word; AMD uses it for a warp."},
        {"word",
         "One element as memory sees it. In shared memory it is 4 bytes, which is what one bank holds side by side."},
    };
    return entries;
}

} // namespace coalescope
