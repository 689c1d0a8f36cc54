#include "model/inputs/trace/formats/formats.h"

#include "model/inputs/trace/bytes/bytesource.h"
#include "model/inputs/trace/records/cursor.h"
#include "model/memory/catalog.h"
#include "model/text/wording.h"

namespace coalescope::tracing {
namespace {

/// A traced program may print a great deal before its first kernel runs.
constexpr std::size_t farthestStart = std::size_t{32} << 20;

void refuseLookAlikes(std::string_view head)
{
    using namespace std::string_view_literals;
    const bool nsightCsv = contains(head, "\"Metric Name\"") || contains(head, "Metric Name,Metric Unit")
        || contains(head, "\"ID\",\"Process ID\"") || contains(head, "\"Warp Stall Sampling");
    if (head.starts_with("NVR\0"sv) || firstLineOf(head).starts_with("==PROF==") || nsightCsv) {
        throw InputError("this is an Nsight Compute report, which holds totals but no lane addresses: record a trace "
                         "with NVBit, Accel-Sim or CUTracer, or open the kernel's source");
    }
    if (head.starts_with("NVIDIA Tegra Profiler Report"))
        throw InputError("this is an Nsight Systems report, which holds times but no lane addresses");
    // These two would pass for address lists.
    if (contains(head, "\n-kernel name = "))
        throw InputError("an Accel-Sim trace must start with its '-kernel name' line: remove the text above that");
    if (const std::string line = lowered(firstLineOf(head)); line.starts_with("ctx") && contains(line, "launch_id"))
        throw InputError("this is like a tracer's log, but its first record cannot be read: use the file as the tracer "
                         "wrote it");
}

const Format* formatOf(std::string_view head, bool whole, bool far)
{
    for (const Format* format :
         {&accelSimFormat, &requestFileFormat, &cuTracerFormat, &cuTracerTextFormat, &nvbitFormat, &csvFormat}) {
        if ((!far || format->mayStartLate) && format->recognises(head, whole))
            return format;
    }
    return nullptr;
}

} // namespace

Recognition recognise(const Input& file)
{
    const Source source = textSource(file.open());
    std::string head;
    std::string breakage;
    const auto readUpTo = [&](std::size_t size) {
        try {
            appendBytes(*source, head, size);
        } catch (const BrokenData& error) {
            breakage = error.cause();
        }
        return head.size() < size;
    };
    const bool whole = readUpTo(headBytes);
    try {
        if (head.size() > 262 && head.compare(257, 5, "ustar") == 0)
            throw InputError("this is a tar archive: unpack it, and open the folder");
        const Format* format = formatOf(head, whole, false);
        if (!format)
            refuseLookAlikes(head);
        if (!format && !whole) {
            const bool wholeByNow = readUpTo(farthestStart);
            format = formatOf(head, wholeByNow, true);
            if (!format && !wholeByNow)
                throw InputError(
                    "there is no record of a trace in its first " + byteSize(farthestStart)
                    + ", and it is too long to be anything else: remove the program's own output from its start");
        }
        if (!format)
            return {.refusal = breakage};
        return {.format = format, .architectureId = std::string(format->makeReader(head, {})->architecture())};
    } catch (const InputError& error) {
        return {.refusal = error.cause()};
    }
}

std::string_view firstLineOf(std::string_view text)
{
    text = trimmed(text);
    return trimmed(text.substr(0, text.find('\n')));
}

} // namespace coalescope::tracing
