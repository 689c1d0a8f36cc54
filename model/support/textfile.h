#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace coalescope {

/// Text as people save it (UTF-8 or UTF-16, with or without a BOM, or Windows-1252; any line ending) as valid UTF-8
/// with \n line endings. Throws InputError for binary data.
std::string decodeText(std::string_view bytes);

/// The bytes of a file; `path` is UTF-8. Throws InputError, naming it, if it cannot be read or is over `limit` bytes.
std::string readFileBytes(const std::string& path, std::uint64_t limit);

} // namespace coalescope
