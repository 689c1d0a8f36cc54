// The rules turn one request into its cost on one GPU. The architecture's table picks a rule for the instruction:
// transferrules.h serves global and local memory, and bankrules.h shared and constant memory. Each rule is written
// once, and reports to a sink that either only counts or records a whole Service, so numbers and pictures cannot
// disagree.

#pragma once

#include "model/memory/service.h"

namespace coalescope {

/// How data of some size and alignment is moved: `count` instructions of `width` bytes, side by side.
struct Split {
    int width = 4;
    int count = 1;

    bool operator==(const Split&) const = default;
};

/// The instructions that move `bytes` whose address is a multiple of `alignment`: a float3 is 3 × 4 B on NVIDIA.
/// An atomic cannot be split. Throws InputError if the GPU has no instruction for it.
Split splitAccess(const Architecture& gpu, Space space, Operation operation, int bytes, int alignment);

/// The requests that the hardware issues for one whose width is given outright, as in a trace: itself, or narrower
/// ones where this GPU has only those (a double in CC 1.x shared memory). Throws InputError as `checkRequest` does.
std::vector<Request> issuedRequests(const Architecture& gpu, const Request& request);

/// Throws InputError if the GPU has no such instruction.
void checkInstruction(const Architecture& gpu, const Instruction& instruction);
/// What each address must be a multiple of. It is 1 where the GPU moves any address.
int alignmentNeeded(const Architecture& gpu, const Instruction& instruction);
/// The active lanes whose address is no such multiple.
LaneMask misalignedLanes(const Architecture& gpu, const Request& request);
/// Throws InputError if the GPU cannot run the request. Addresses in the message are relative to `origin`.
void checkRequest(const Architecture& gpu, const Request& request, Address origin = 0);

/// The cost of a request that passes `checkRequest`; all zero if no lane is active. Does not allocate.
Counts countRequest(const Architecture& gpu, const Request& request);
/// The same rule, with every step recorded.
Service serveRequest(const Architecture& gpu, const Request& request);

/// Moving every address of a request by a multiple of this leaves its counts as they are. A power of two.
int shiftPeriod(const Architecture& gpu, const Instruction& instruction);

} // namespace coalescope
