#include "model/memory/rules.h"

#include "model/memory/bankrules.h"
#include "model/memory/transferrules.h"
#include "model/support/error.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <bitset>
#include <span>

namespace coalescope {
namespace {

struct CountingSink {
    Counts counts;

    void turn(const Turn&) { }
    void visit(int, int, Address, int) { }

    void transfer(const Transfer& transfer)
    {
        ++counts.transactions;
        counts.bytesMoved += static_cast<std::uint64_t>(transfer.bytes);
    }

    void passes(int count)
    {
        counts.wavefronts += static_cast<std::uint64_t>(count);
        ++counts.idealWavefronts;
    }
};

class RecordingSink {
public:
    explicit RecordingSink(Service& service)
        : m_service(service)
    {
    }

    void turn(const Turn& turn)
    {
        m_service.turns.push_back(turn);
        m_firstWavefront = m_service.wavefronts.size();
    }

    void transfer(Transfer transfer)
    {
        std::bitset<largestTransfer> used;
        for (const Piece& piece : m_service.pieces) {
            for (int byte = 0; (transfer.lanes & laneBit(piece.lane)) && byte < piece.bytes; ++byte) {
                const Address offset = piece.address + static_cast<Address>(byte) - transfer.address;
                if (offset < static_cast<Address>(transfer.bytes))
                    used.set(offset);
            }
        }
        transfer.usedBytes = static_cast<int>(used.count());
        transfer.turn = currentTurn();
        m_service.transfers.push_back(transfer);
    }

    void visit(int pass, int bank, Address address, int lane)
    {
        passes(pass + 1);
        Wavefront& wavefront = m_service.wavefronts[m_firstWavefront + static_cast<std::size_t>(pass)];
        wavefront.lanes |= laneBit(lane);
        auto& visits = wavefront.visits;
        const auto found = std::find_if(visits.begin(), visits.end(), [&](auto& visit) { return visit.bank == bank; });
        if (found == visits.end())
            visits.push_back({bank, address, laneBit(lane)});
        else
            found->lanes |= laneBit(lane);
    }

    void passes(int count)
    {
        for (auto pass = static_cast<int>(m_service.wavefronts.size() - m_firstWavefront); pass < count; ++pass)
            m_service.wavefronts.push_back({currentTurn(), pass});
    }

private:
    static constexpr std::size_t largestTransfer = 256;

    int currentTurn() const { return static_cast<int>(m_service.turns.size()) - 1; }

    Service& m_service;
    std::size_t m_firstWavefront = 0;
};

std::uint64_t transactionsOf(const Architecture& gpu, const TransferRule& rule, const Request& request)
{
    CountingSink sink;
    transfers::run(gpu, rule, request, sink);
    return sink.counts.transactions;
}

/// The cost if the distinct elements were consecutive and aligned, in lane order.
std::uint64_t idealTransactions(const Architecture& gpu, const TransferRule& rule, const Request& request)
{
    const auto width = static_cast<Address>(request.instruction.width);
    Request ideal{request.instruction, request.mask};
    // Neighbouring threads own neighbouring words of local memory, so one private offset for all is consecutive.
    if (request.instruction.space == Space::Local)
        return transactionsOf(gpu, rule, ideal);

    DistinctKeys<maxLanes> elements;
    for (int lane : Lanes(request.mask))
        ideal.addresses[lane] = static_cast<Address>(elements.insert(request.addresses[lane]).index) * width;
    const std::uint64_t packed = transactionsOf(gpu, rule, ideal);
    if (rule.family != TransferRule::Family::Strict || elements.size() < laneCount(request.mask))
        return packed;
    // The strict rule wants an idle lane's element left out, not closed up.
    for (int lane : Lanes(request.mask))
        ideal.addresses[lane] = static_cast<Address>(lane) * width;
    return std::min(packed, transactionsOf(gpu, rule, ideal));
}

/// For elements that may overlap one another, and cross from one sector into the next.
void countUnalignedBytes(const Request& request, Counts& counts)
{
    std::array<Address, maxLanes> starts{};
    std::size_t count = 0;
    for (int lane : Lanes(request.mask))
        starts[count++] = request.addresses[lane];
    const std::span sorted(starts.data(), count);
    std::sort(sorted.begin(), sorted.end());
    const auto width = static_cast<Address>(request.instruction.width);
    DistinctKeys<transfers::mostBlocks> sectors;
    DistinctKeys<transfers::mostBlocks> lines;
    for (std::size_t i = 0; i < count; ++i) {
        counts.bytesRequested += i + 1 < count ? std::min(width, sorted[i + 1] - sorted[i]) : width;
        for (const Address byte : {sorted[i], sorted[i] + width - 1}) {
            sectors.insert(byte / profilerSectorBytes);
            lines.insert(byte / profilerLineBytes);
        }
    }
    counts.sectors = static_cast<std::uint64_t>(sectors.size());
    counts.lines = static_cast<std::uint64_t>(lines.size());
}

/// An element that crosses into another line gives a piece in each.
void addPieces(Service& service, int lane, Address address, int bytes)
{
    const auto inFirstLine
        = static_cast<int>(alignDown(address, service.lineBytes) + static_cast<Address>(service.lineBytes) - address);
    service.pieces.push_back({lane, address, std::min(bytes, inFirstLine)});
    if (bytes > inFirstLine)
        service.pieces.push_back({lane, address + static_cast<Address>(inFirstLine), bytes - inFirstLine});
}

Counts countTransfers(const Architecture& gpu, const TransferRule& rule, const Request& request)
{
    CountingSink sink;
    transfers::run(gpu, rule, request, sink);
    Counts& counts = sink.counts;
    counts.idealTransactions = std::min(counts.transactions, idealTransactions(gpu, rule, request));
    if (alignmentNeeded(gpu, request.instruction) < request.instruction.width) {
        countUnalignedBytes(request, counts);
        return counts;
    }

    DistinctKeys<transfers::mostBlocks> elements;
    DistinctKeys<transfers::mostBlocks> sectors;
    DistinctKeys<transfers::mostBlocks> lines;
    transfers::forEachRound(request, gpu.warpSize, [&](const auto& addresses, LaneMask lanes, int width, int) {
        for (int lane : Lanes(lanes)) {
            if (!elements.insert(addresses[lane]).isNew)
                continue;
            counts.bytesRequested += static_cast<std::uint64_t>(width);
            if (sectors.insert(addresses[lane] / profilerSectorBytes).isNew)
                lines.insert(addresses[lane] / profilerLineBytes);
        }
    });
    counts.sectors = static_cast<std::uint64_t>(sectors.size());
    counts.lines = static_cast<std::uint64_t>(lines.size());
    return counts;
}

Counts countWavefronts(const BankRule& rule, const Request& request)
{
    CountingSink sink;
    banks::run(rule, request, sink);
    DistinctKeys<maxLanes> elements;
    for (int lane : Lanes(request.addressingLanes()))
        elements.insert(request.addresses[lane]);
    sink.counts.bytesRequested = static_cast<std::uint64_t>(elements.size() * request.instruction.width);
    return sink.counts;
}

/// A 12-byte access needs only the alignment of its words.
int alignmentOf(int width)
{
    return width & -width;
}

} // namespace

Split splitAccess(const Architecture& gpu, Space space, Operation operation, int bytes, int alignment)
{
    // Where any address will do, the compiler moves words in the widest pieces that there are.
    if (alignment >= 4 && alignmentNeeded(gpu, {space, operation}) == 1) {
        if (gpu.supports({space, operation, bytes}))
            return {bytes, 1};
        alignment = bytes;
    }
    const int widest = gpu.maxWidth(space, operation);
    const bool whole = operation == Operation::Atomic || widest == 0;
    const int width = whole ? bytes : std::min({widest, alignmentOf(bytes), alignmentOf(alignment)});
    checkInstruction(gpu, {space, operation, width});
    return {width, bytes / width};
}

std::vector<Request> issuedRequests(const Architecture& gpu, const Request& request)
{
    const Instruction& wanted = request.instruction;
    const bool ordinary = !wanted.matrices && wanted.width > 0 && wanted.width <= 16
        && (wanted.width == 12 || wanted.width == alignmentOf(wanted.width));
    if (gpu.supports(wanted) || !ordinary || misalignedLanes(gpu, request)) {
        checkRequest(gpu, request);
        return {request};
    }
    const Split split = splitAccess(gpu, wanted.space, wanted.operation, wanted.width, wanted.width);
    std::vector<Request> parts(static_cast<std::size_t>(split.count), request);
    for (int part = 0; part < split.count; ++part) {
        parts[part].instruction.width = split.width;
        for (Address& address : parts[part].addresses)
            address += static_cast<Address>(part * split.width);
        checkRequest(gpu, parts[part]);
    }
    return parts;
}

void checkInstruction(const Architecture& gpu, const Instruction& instruction)
{
    const int matrices = instruction.matrices;
    if (matrices && instruction.space != Space::Shared)
        throw InputError(fmt::format("{} works on shared memory only", instruction.verb()));
    if (matrices && ((matrices != 1 && matrices != 2 && matrices != 4) || instruction.width != 16))
        throw InputError(fmt::format("{} moves 1, 2 or 4 matrices in rows of 16 bytes", instruction.verb()));
    if (8 * matrices > gpu.warpSize)
        throw InputError(fmt::format("{} needs {} lanes, and a warp of {} has {}", instruction.text(), 8 * matrices,
                                     gpu.id, gpu.warpSize));
    if (gpu.supports(instruction))
        return;
    if (matrices)
        throw InputError(fmt::format("{} has no {} instruction", gpu.id, instruction.verb()));
    if (instruction.space == Space::Constant && instruction.operation != Operation::Load)
        throw InputError("constant memory is read-only");
    if (instruction.space == Space::Constant && !gpu.constantBytes)
        throw InputError(fmt::format("{} has no constant cache: it reads constant data as global memory", gpu.id));

    std::vector<std::string> widths;
    for (int width = 1; width <= 32; ++width) {
        if (gpu.supports({instruction.space, instruction.operation, width}))
            widths.push_back(std::to_string(width));
    }
    const std::string kind = fmt::format("{} {}", nameOf(instruction.space), instruction.verb());
    if (widths.empty())
        throw InputError(fmt::format("{} has no {}s", gpu.id, kind));
    throw InputError(fmt::format("{} has no {}-byte {}: a lane moves {} bytes", gpu.id, instruction.width, kind,
                                 listed(widths, "or")));
}

int alignmentNeeded(const Architecture& gpu, const Instruction& instruction)
{
    const bool takesAny
        = gpu.movesUnaligned && instruction.space == Space::Global && instruction.operation != Operation::Atomic;
    return takesAny ? 1 : alignmentOf(instruction.width);
}

LaneMask misalignedLanes(const Architecture& gpu, const Request& request)
{
    const auto lowBits = static_cast<Address>(alignmentNeeded(gpu, request.instruction) - 1);
    // Nearly every request is aligned, and this tells so at once.
    Address anyBits = 0;
    for (const Address address : request.addresses)
        anyBits |= address;
    if ((anyBits & lowBits) == 0)
        return 0;
    LaneMask lanes = 0;
    for (int lane : Lanes(request.addressingLanes()))
        lanes |= request.addresses[lane] & lowBits ? laneBit(lane) : 0;
    return lanes;
}

void checkRequest(const Architecture& gpu, const Request& request, Address origin)
{
    const Instruction& instruction = request.instruction;
    if (request.mask & ~laneRun(0, gpu.warpSize)) {
        throw InputError(fmt::format("lane {} is active, but a warp of {} has {} lanes", lastLane(request.mask), gpu.id,
                                     gpu.warpSize));
    }
    const LaneMask misaligned = instruction.width > 0 ? misalignedLanes(gpu, request) : 0;
    if (!misaligned || instruction.width > 32 || instruction.width != alignmentOf(instruction.width))
        checkInstruction(gpu, instruction);
    if (misaligned) {
        const int lane = firstLane(misaligned);
        throw InputError(fmt::format(
            "the address of lane {}, {}, is not aligned to {} bytes, as a {}-byte access must be: the GPU would fault",
            lane, static_cast<std::int64_t>(request.addresses[lane] - origin), alignmentOf(instruction.width),
            instruction.width));
    }
}

Counts countRequest(const Architecture& gpu, const Request& request)
{
    if (!request.addressingLanes())
        return {};
    Counts counts;
    if (const TransferRule* rule = gpu.transferRule(request.instruction))
        counts = countTransfers(gpu, *rule, request);
    else if (const BankRule* bankRule = gpu.bankRule(request.instruction))
        counts = countWavefronts(*bankRule, request);
    else
        checkInstruction(gpu, request.instruction);
    counts.requests = 1;
    return counts;
}

Service serveRequest(const Architecture& gpu, const Request& request)
{
    checkInstruction(gpu, request.instruction);
    Service service{request, gpu.warpSize, gpu.lineBytes, countRequest(gpu, request)};
    RecordingSink sink(service);
    if (const TransferRule* rule = gpu.transferRule(request.instruction)) {
        service.transferRule = *rule;
        transfers::forEachRound(request, gpu.warpSize, [&](const auto& addresses, LaneMask lanes, int width, int) {
            for (int lane : Lanes(lanes))
                addPieces(service, lane, addresses[lane], width);
        });
        transfers::run(gpu, *rule, request, sink);
        if (rule->family == TransferRule::Family::Blocks) {
            std::stable_sort(service.transfers.begin(), service.transfers.end(), [](auto& a, auto& b) {
                return std::pair(a.turn, static_cast<std::int64_t>(a.address))
                    < std::pair(b.turn, static_cast<std::int64_t>(b.address));
            });
        }
        return service;
    }
    service.bankRule = *gpu.bankRule(request.instruction);
    for (int lane : Lanes(request.addressingLanes()))
        service.pieces.push_back({lane, request.addresses[lane], request.instruction.width});
    if (request.addressingLanes()) {
        service.merged = banks::merges(*service.bankRule, request);
        banks::run(*service.bankRule, request, sink);
    }
    return service;
}

int shiftPeriod(const Architecture& gpu, const Instruction& instruction)
{
    const BankRule* rule = gpu.bankRule(instruction);
    if (!rule)
        return std::max(gpu.lineBytes, profilerLineBytes);
    // Where a row is one word of each bank, moving by whole words only renames the banks.
    if (rule->rowBytes == rule->banks * rule->bankBytes)
        return std::max(rule->bankBytes, alignmentOf(instruction.width));
    return rule->rowBytes;
}

} // namespace coalescope
