#pragma once

#include "model/support/error.h"

#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>

namespace coalescope::tracing {

/// The data cannot be read any further. What came before is sound.
struct BrokenData : InputError {
    using InputError::InputError;
};

class ByteSource {
public:
    virtual ~ByteSource() = default;

    /// Gives at least one byte, or 0 at the end.
    virtual std::size_t read(char* bytes, std::size_t most) = 0;
    /// Moves on without reading, where that is possible.
    virtual bool skip(std::uint64_t) { return false; }
    /// How much of the stored input has been read, if its size is known.
    virtual std::optional<double> fraction() const = 0;
};

using Source = std::unique_ptr<ByteSource>;

/// Reads until `bytes` has the size `wanted` or the source ends. On an exception, `bytes` keeps what was read.
void appendBytes(ByteSource& source, std::string& bytes, std::size_t wanted);
/// Stops quietly at BrokenData.
std::string firstBytes(ByteSource& source, std::size_t most);
/// The first bytes of `source`, which is replaced by one that still has them.
std::string peek(Source& source, std::size_t most);

Source fileSource(const std::string& path);
Source memorySource(std::shared_ptr<const std::string> bytes);

/// A stream whose beginning is kept, so that it can be read more than once.
class KeptStream;
std::shared_ptr<KeptStream> keptStream(std::function<std::shared_ptr<std::istream>()> open);
Source streamSource(std::shared_ptr<KeptStream> stream, std::string name);

/// Turns UTF-16 into UTF-8, and lines that end in a carriage return alone into usual ones. Drops a BOM.
Source textSource(Source source);

} // namespace coalescope::tracing
