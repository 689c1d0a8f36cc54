#pragma once

#include "model/inputs/trace/bytes/input.h"
#include "model/inputs/trace/records/reader.h"

namespace coalescope::tracing {

/// To add a format, write one of these beside its reader and list it in formats.cpp.
struct Format {
    TraceFormat id;
    /// Whether text that starts with `head` is in this format; `whole` says that no more follows.
    /// Throws InputError for a relative of the format that cannot be analysed.
    bool (*recognises)(std::string_view head, bool whole);
    std::unique_ptr<Reader> (*makeReader)(std::string_view head, const ReaderContext& context);
    std::string_view sectionMarker; ///< a line that holds this starts a new header, as where files were joined
    std::string_view whenEmpty; ///< why a file may hold no request
    bool typedByHand = false; ///< a wrong request is refused, not skipped
    bool mayStartLate = false; ///< `headBytes` may be too few to recognise it
};

/// How much of a file is enough to tell its format and layout.
constexpr std::size_t headBytes = 65536;

extern const Format accelSimFormat;
extern const Format csvFormat;
extern const Format cuTracerFormat;
extern const Format cuTracerTextFormat;
extern const Format nvbitFormat;
extern const Format requestFileFormat;

struct Recognition {
    const Format* format = nullptr;
    std::string refusal;
    std::string architectureId;
};

/// For one file.
Recognition recognise(const Input& file);

/// The first line that is not blank, trimmed.
std::string_view firstLineOf(std::string_view text);

} // namespace coalescope::tracing
