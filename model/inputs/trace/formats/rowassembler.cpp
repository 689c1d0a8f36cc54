#include "model/inputs/trace/formats/rowassembler.h"

#include <algorithm>

namespace coalescope::tracing {
namespace {

constexpr NoteKind unevenRepeats{"guessed which rows make up {}, since lanes repeat the instruction unequally often: "
                                 "add a 'request' column that counts the loop's turns",
                                 "request", Diagnostic::Kind::Guessed};
constexpr NoteKind lateRows{
    "at least {} came too long after the other rows of the same request to be joined with them: sort "
    "the file by block, warp and request",
    "row"};

constexpr std::size_t mostOpenRequests = 32768;

} // namespace

void RowAssembler::assemble(Batch& batch, bool last)
{
    // Each record opens one request at most, so those that must close fit where records have been read.
    std::size_t size = 0;
    const std::size_t given = batch.records().size();
    for (std::size_t at = 0; at < given; ++at) {
        add(batch.records()[at], batch.notes);
        if (m_open.size() <= mostOpenRequests)
            continue;
        const Record& oldest = m_open.front().record;
        if (oldest.request.mask != m_fullWarp && m_closedEarly.size() < mostOpenRequests)
            m_closedEarly.emplace(oldest.scratch, oldest.request.mask);
        closeFirst(batch, size);
    }
    while (!m_open.empty() && (last || (size < given && m_open.front().record.request.mask == m_fullWarp)))
        closeFirst(batch, size);
    batch.keepFirst(size);
}

void RowAssembler::add(const Record& rows, Notes& notes)
{
    if (const auto early = m_closedEarly.find(rows.scratch);
        early != m_closedEarly.end() && rows.request.mask & ~early->second)
        notes.add(lateRows, rows.line);

    Series& series = m_series[rows.scratch];
    for (LaneMask left = rows.request.mask; left;) {
        const auto lacking = std::partition_point(
            series.numbers.begin() + static_cast<std::ptrdiff_t>(series.first), series.numbers.end(),
            [&](std::uint64_t number) { return !(left & ~request(number).record.request.mask); });
        if (lacking == series.numbers.end()) {
            series.numbers.push_back(m_closed + m_open.size());
            Record& opened
                = m_open.emplace_back(Open{rows, std::string(rows.kernel.text), std::string(rows.label), rows.offset})
                      .record;
            opened.counted &= left == rows.request.mask;
            opened.request.mask = left;
            return;
        }
        Open& open = request(*lacking);
        const LaneMask taken = left & ~open.record.request.mask;
        for (int lane : Lanes(taken))
            open.record.request.addresses[lane] = rows.request.addresses[lane];
        open.record.request.mask |= taken;
        open.record.counted = false;
        open.lastOffset = rows.offset;
        left &= ~taken;
    }
}

void RowAssembler::closeFirst(Batch& batch, std::size_t& size)
{
    Open& open = m_open.front();
    Record& record = open.record;
    Series& series = m_series[record.scratch];
    if (++series.first == series.numbers.size()) {
        m_series.erase(record.scratch);
    } else {
        Record& next = request(series.numbers[series.first]).record;
        next.guessed = next.request.mask != record.request.mask;
        record.guessed |= next.guessed;
        if (series.first > mostOpenRequests) {
            series.numbers.erase(series.numbers.begin(),
                                 series.numbers.begin() + static_cast<std::ptrdiff_t>(series.first));
            series.first = 0;
        }
    }
    // Reading can start here if no earlier request has rows from here on.
    record.resumable = m_lastClosedOffset < record.offset;
    m_lastClosedOffset = std::max(m_lastClosedOffset.value_or(0), open.lastOffset);

    for (int lane : Lanes(record.request.mask)) {
        if (record.request.addresses[lane] == idleRow) {
            record.request.mask &= ~laneBit(lane);
            record.counted = false;
        }
    }
    if (record.request.addressingLanes()) {
        if (record.guessed)
            batch.notes.add(unevenRepeats, record.line);
        record.kernel.text = batch.keep(std::move(open.kernel));
        record.label = batch.keep(std::move(open.label));
        (size < batch.records().size() ? batch.records()[size] : batch.add({})) = record;
        ++size;
    } else {
        batch.sawIdleRequest = true;
    }
    m_open.pop_front();
    ++m_closed;
}

} // namespace coalescope::tracing
