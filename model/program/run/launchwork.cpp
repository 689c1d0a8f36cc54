#include "model/program/run/launchwork.h"

#include "model/program/ir/limits.h"
#include "model/program/run/machine.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope {

void checkLaunchWork(const Kernel& kernel, std::uint64_t blocks, const Job& job)
{
    namespace limits = ir::limits;
    const std::uint64_t warps = blocks * static_cast<std::uint64_t>(kernel.warpsPerBlock());
    if (warps <= limits::launchWork / limits::runWork)
        return;
    ir::Machine machine(kernel, job, 1, true);
    const auto workIn = [&](std::uint64_t block) {
        machine.start(0, block, 0);
        while (machine.run(0) != ir::Machine::Stop::Done) { }
        return machine.work();
    };
    // A machine's first warp also fills its memos.
    workIn(0);
    const std::uint64_t last = kernel.grid.volume() - 1;
    std::uint64_t work = 0;
    for (const std::uint64_t block : {std::uint64_t{0}, last / 2, last})
        work += workIn(block);
    if (const std::uint64_t each = work / 3; each > limits::launchWork / warps) {
        throw LaunchTooLarge(fmt::format("{} of about {} each are past the limit of {} steps for a launch: make the "
                                         "grid smaller, or estimate from a few blocks with --sample",
                                         counted(warps, "warp"), counted(each, "step"), grouped(limits::launchWork)));
    }
}

} // namespace coalescope
