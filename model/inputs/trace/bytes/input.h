#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>

namespace coalescope {

namespace tracing {
class ByteSource;
}

/// Where input comes from. Copies share one origin, and any thread may use one. Reading throws InputError.
class Input {
public:
    /// A file, a folder or a named pipe; `path` is UTF-8. Nothing is opened until it is read.
    static Input fromPath(const std::string& path);
    static Input fromStandardInput();
    static Input fromStream(std::shared_ptr<std::istream> stream, std::string name);
    static Input fromBytes(std::string bytes, std::string name = {});

    /// For messages: the path, "standard input", or the name given.
    const std::string& name() const;
    /// Empty unless it is a file or a folder.
    const std::string& path() const;
    bool isFolder() const;

    /// The first bytes, decompressed. Looking at them does not use them up. A folder has none.
    std::string head(std::size_t most = 65536) const;
    /// All of it, decompressed. Refuses more than `limit` bytes.
    std::string content(std::uint64_t limit) const;

    /// The decompressed bytes from the start.
    std::unique_ptr<tracing::ByteSource> open() const;

private:
    struct Origin;
    explicit Input(Origin origin);

    std::shared_ptr<const Origin> m_origin;
};

} // namespace coalescope
