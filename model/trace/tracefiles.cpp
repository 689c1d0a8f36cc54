#include "model/trace/tracefiles.h"

#include "model/support/textfile.h"

#include <algorithm>

namespace coalescope::tracing {

TraceFiles traceFilesOf(const Input& input)
{
    if (!input.isFolder())
        return {{input}, recognise(input)};
    std::vector<std::string> paths;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(pathFromUtf8(input.path()), ignored)) {
        if (entry.is_regular_file(ignored))
            paths.push_back(utf8Of(entry.path()));
    }
    std::sort(paths.begin(), paths.end());
    TraceFiles trace{.first = {.refusal = "this folder holds no trace"}, .listed = true};
    for (const std::string& path : paths) {
        const Input file = Input::fromPath(path);
        if (const Recognition found = recognise(file); found.format) {
            trace.first = trace.files.empty() ? found : trace.first;
            trace.files.push_back(file);
        }
    }
    return trace;
}

} // namespace coalescope::tracing
