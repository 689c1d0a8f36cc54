#include "model/program/run/sharedvalues.h"

#include <algorithm>

namespace coalescope::ir {

namespace {

/// No GPU gives a block more.
constexpr std::int64_t mostFollowedBytes = 1 << 20;

/// Whether no barrier orders the two.
bool race(const SharedValues::Visitor& earlier, const SharedValues::Visitor& later)
{
    return earlier.phase == later.phase && earlier.warp != later.warp;
}

} // namespace

SharedValues::Found SharedValues::read(const Visitor& reader, std::int64_t offset, Scalar type)
{
    if (offset < 0 || offset > std::ssize(m_bytes) - bytesOf(type))
        return {};
    std::uint64_t bits = 0;
    for (int i = bytesOf(type) - 1; i >= 0; --i) {
        Byte& byte = m_bytes[static_cast<std::size_t>(offset + i)];
        if (!byte.value || !byte.writer || race(*byte.writer, reader))
            return {.cause = byte.cause};
        bits = bits << 8 | *byte.value;
        if (byte.reader && byte.reader->phase == reader.phase) {
            byte.hasOtherReaders |= byte.reader->warp != reader.warp;
        } else {
            byte.reader = reader;
            byte.hasOtherReaders = false;
        }
    }
    return {wrap(type, static_cast<std::int64_t>(bits))};
}

bool SharedValues::write(const Visitor& writer, std::int64_t offset, int bytes, const Found& stored)
{
    if (offset < 0 || offset > mostFollowedBytes - bytes)
        return false;
    bool overtakesReader = false;
    m_bytes.resize(std::max(m_bytes.size(), static_cast<std::size_t>(offset + bytes)));
    for (int i = 0; i < bytes; ++i) {
        Byte& byte = m_bytes[static_cast<std::size_t>(offset + i)];
        std::optional<std::uint8_t> value;
        if (stored.value)
            value = static_cast<std::uint8_t>(*stored.value >> (8 * i));
        const bool isContested
            = byte.writer && (race(*byte.writer, writer) || byte.writer->instruction == writer.instruction);
        const bool wasReadElsewhere = byte.reader && byte.reader->phase == writer.phase
            && (byte.hasOtherReaders || byte.reader->warp != writer.warp);
        overtakesReader |= wasReadElsewhere && byte.value != value;
        byte.value = isContested && byte.value != value ? std::nullopt : value;
        byte.cause = stored.cause;
        byte.writer = writer;
    }
    return overtakesReader;
}

} // namespace coalescope::ir
