#include "model/inputs/profile/profile.h"

#include "model/inputs/lanes/table.h"
#include "model/inputs/profile/collector.h"
#include "model/inputs/profile/csvpages.h"
#include "model/inputs/profile/sourcepage.h"
#include "model/inputs/profile/textpages.h"
#include "model/support/error.h"
#include "model/text/encoding.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

namespace coalescope {

namespace {

bool isBinaryReport(std::string_view bytes)
{
    return bytes.starts_with(std::string_view("NVR\0", 4));
}

bool isLineOfExport(std::string_view line)
{
    const auto has = [&](std::string_view part) { return holdsText(line, part); };
    return startsWithAny(line, {"==PROF==", "l1tex__", "smsp__", "Function Name: "})
        || (has("Metric Name") && has("Metric Unit")) || (has("Kernel Name") && has("Process ID"))
        || (has("Source") && holdsAny(line, {"Instructions Executed", "Warp Stall", "Warp S Warp S"}))
        || line == R"("Line No","Source")" || (has(")x(") && has(", Context "));
}

[[noreturn]] void refuseEmptyExport(const std::vector<std::string_view>& lines)
{
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (startsWithAny(trimmed(lines[i]), {"==ERROR==", "==WARNING== No kernels"}))
            throw InputError(fmt::format("Nsight Compute measured nothing, and says {}", inQuotes(lines[i], 200)),
                             {.line = static_cast<std::int64_t>(i) + 1});
    }
    throw InputError("there is no table of Nsight Compute in it. Make one with 'ncu --set full --page raw --csv "
                     "PROGRAM', or from a report with 'ncu -i REPORT --page raw --csv'");
}

} // namespace

bool looksLikeProfile(std::string_view head)
{
    if (isBinaryReport(head))
        return true;
    // The source page, as text, opens with the file's name in a comment.
    if (const std::size_t at = head.find("File Path: "); at != std::string_view::npos && head.find("/*") < at
        && trimmed(head.substr(0, at)).ends_with("/*") && holdsText(head, "Function Name: "))
        return true;
    for (const std::string_view whole : linesOf(withoutBom(head))) {
        const std::string_view line = trimmed(whole);
        if (startsWithAny(line, {"/*", "//", "#include", "#if", "#define", "{", "<", ".version"})
            || holdsText(line, "__global__"))
            return false;
        if (isLineOfExport(line))
            return true;
    }
    return false;
}

Profile readProfile(std::string_view bytes, const MetricNames& wanted)
{
    if (isBinaryReport(bytes))
        throw InputError("this is Nsight Compute's own report file. Export it with 'ncu -i REPORT --page raw --csv > "
                         "profile.csv'");
    const std::string text = decodeText(bytes);
    const std::vector<std::string_view> lines = linesOf(text);
    nsight::Collector collector(wanted);
    nsight::SourcePage source(collector);
    nsight::CsvPages csv(collector, source);
    nsight::TextPages plain(collector, source);
    for (const std::string_view line : lines) {
        collector.nextLine();
        if (!csv.take(line))
            plain.take(line);
    }
    plain.endAdvice();
    Profile profile{.launches = collector.finish()};
    if (profile.launches.empty())
        refuseEmptyExport(lines);
    return profile;
}

} // namespace coalescope
