#include "model/trace/formats.h"

#include "model/memory/catalog.h"
#include "model/support/wording.h"
#include "model/trace/bytesource.h"

namespace coalescope::tracing {

Recognition recognise(const Input& file)
{
    const std::string head = firstBytes(*textSource(file.open()), 65536);
    try {
        for (const Format* format : {&requestFileFormat}) {
            if (!format->recognises(head))
                continue;
            const Architecture* own = findArchitecture(format->makeReader(head, {})->architecture());
            return {.format = format, .architectureId = own ? own->id : ""};
        }
    } catch (const InputError& error) {
        return {.refusal = error.cause()};
    }
    return {};
}

std::string_view firstLineOf(std::string_view text)
{
    text = trimmed(text);
    return trimmed(text.substr(0, text.find('\n')));
}

} // namespace coalescope::tracing
