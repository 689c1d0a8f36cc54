#include "model/scenario/laneedits.h"

#include "model/memory/elementtype.h"

namespace coalescope {
namespace {

std::vector<std::size_t> activeThreads(const LanesInput& input, std::size_t firstThread, LaneMask lanes)
{
    std::vector<std::size_t> threads;
    for (int lane : Lanes(lanes)) {
        const std::size_t thread = firstThread + static_cast<std::size_t>(lane);
        if (thread < input.addresses.size() && input.addresses[thread])
            threads.push_back(thread);
    }
    return threads;
}

} // namespace

void setLaneAddress(LanesInput& input, std::size_t thread, Address address)
{
    if (thread >= input.addresses.size())
        input.addresses.resize(thread + 1);
    input.addresses[thread] = address;
    input.parked.erase(thread);
}

void setLanesActive(LanesInput& input, std::size_t firstThread, LaneMask lanes, bool active)
{
    if (!active) {
        for (std::size_t thread : activeThreads(input, firstThread, lanes)) {
            input.parked[thread] = *input.addresses[thread];
            input.addresses[thread].reset();
        }
        return;
    }
    const auto bytes = static_cast<Address>(input.matrices ? 16 : elementTypeNamed(input.type).bytes);
    for (int lane : Lanes(lanes)) {
        const std::size_t thread = firstThread + static_cast<std::size_t>(lane);
        if (thread < input.addresses.size() && input.addresses[thread])
            continue;
        const auto parked = input.parked.find(thread);
        setLaneAddress(input, thread, parked == input.parked.end() ? thread * bytes : parked->second);
    }
}

void shiftLanes(LanesInput& input, std::size_t firstThread, LaneMask lanes, std::int64_t bytes)
{
    for (std::size_t thread : activeThreads(input, firstThread, lanes))
        *input.addresses[thread] += static_cast<Address>(bytes);
}

void reverseLanes(LanesInput& input, std::size_t firstThread, LaneMask lanes)
{
    const std::vector<std::size_t> threads = activeThreads(input, firstThread, lanes);
    for (std::size_t i = 0; i < threads.size() / 2; ++i)
        std::swap(input.addresses[threads[i]], input.addresses[threads[threads.size() - 1 - i]]);
}

LanesInput lanesOf(const Request& request, Address origin)
{
    static const std::map<int, const char*> typeOfWidth{
        {1, "char"}, {2, "short"}, {4, "float"}, {8, "double"}, {12, "float3"}, {16, "float4"}, {32, "double4_32a"}};
    const Instruction& instruction = request.instruction;
    LanesInput input{instruction.space, instruction.operation, instruction.matrices, typeOfWidth.at(instruction.width)};
    for (int lane : Lanes(request.mask))
        setLaneAddress(input, static_cast<std::size_t>(lane), request.addresses[lane] - origin);
    return input;
}

} // namespace coalescope
