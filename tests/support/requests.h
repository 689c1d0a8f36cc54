#pragma once

#include "model/memory/request.h"

#include <functional>
#include <random>

namespace coalescope::test {

inline Request requestOf(const Instruction& instruction, const std::function<Address(int)>& address, int lanes = 32)
{
    Request request{instruction, laneRun(0, lanes)};
    for (int lane = 0; lane < lanes; ++lane)
        request.addresses[lane] = address(lane);
    return request;
}

inline Request stridedRequest(const Instruction& instruction, int stride, Address first = 0, int lanes = 32)
{
    return requestOf(instruction, [&](int lane) { return first + static_cast<Address>(lane * stride); }, lanes);
}

/// Strides, pairs, swizzles and scatters, on full and partial masks.
inline Request randomRequest(std::mt19937_64& random, const Instruction& instruction, int lanes)
{
    const Address first = random() % 70;
    const Address stride = std::array<Address, 10>{0, 1, 1, 2, 3, 8, 32, 33, 256, 100000}[random() % 10];
    const Address range = Address{4} << random() % 12;
    const std::uint64_t shape = random() % 5;
    Request request = requestOf(
        instruction,
        [&](int lane) {
            const auto t = static_cast<Address>(lane);
            const std::array<Address, 5> elements{t * stride, t / 2 * stride, (t ^ 5) * stride, t % 8 * stride + t / 8,
                                                  random() % range};
            return (first + elements[shape]) * static_cast<Address>(instruction.width);
        },
        lanes);
    if (random() % 3 == 0)
        request.mask &= random() | laneBit(static_cast<int>(random() % 8) % lanes);
    return request;
}

} // namespace coalescope::test
