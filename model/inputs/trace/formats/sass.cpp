#include "model/inputs/trace/formats/sass.h"

#include "model/inputs/trace/records/cursor.h"
#include "model/memory/distinctkeys.h"
#include "model/text/wording.h"

#include <algorithm>

namespace coalescope::tracing {
namespace {

constexpr NoteKind unknownOpcodes{"skipped {} with an unknown opcode", "record"};
constexpr NoteKind unmodelledOpcodes{"left out {} of a kind that has no address for each lane, such as a bulk copy",
                                     "record", Diagnostic::Kind::Remark};
constexpr NoteKind sharedZeros{
    "guessed the active lanes of {}, since this trace writes 0 both for offset 0 and for an inactive lane",
    "shared-memory request"};
constexpr NoteKind strayAddresses{"took lanes with a tiny address for inactive in {}", "global request"};
constexpr NoteKind genericAccesses{"counted {} as global, since this trace does not tell the space", "generic request"};

constexpr NoteKind spinningAtomics{
    "counted {} as plain atomics, though a turn of a compare-and-swap loop costs otherwise", "request",
    Diagnostic::Kind::Guessed};

/// No pointer to global memory is this small, and no offset in shared memory is larger.
constexpr Address leastPointer = Address{1} << 32;

/// 8 for "64", "U64" and "F32x2"; 0 for a modifier that is no width, such as "E" or "LTC128B".
int widthOf(std::string_view modifier)
{
    Cursor cursor(modifier);
    if (!cursor.skip("U") && !cursor.skip("S") && !cursor.skip("F"))
        cursor.skip("BF");
    const std::uint64_t each = cursor.id();
    const std::uint64_t bits = each * (cursor.skip("x") ? cursor.id() : 1);
    const bool valid
        = cursor.ok() && cursor.atEnd() && bits >= 8 && bits <= 256 && (std::has_single_bit(bits) || bits == 96);
    return valid ? static_cast<int>(bits / 8) : 0;
}

bool isUnmodelled(std::string_view name)
{
    constexpr std::array families{"UTMA", "UBLK", "TEX", "TLD", "CCTL", "UCCTL"};
    constexpr std::array names{"LDC",    "ULDC",   "LDCU",      "SYNCS", "ARRIVES", "TXD",  "SULD",
                               "SUST",   "SUATOM", "SURED",     "LDTM",  "STTM",    "STAS", "REDAS",
                               "MEMBAR", "FENCE",  "LDGDEPBAR", "QSPC",  "REDUX"};
    return std::find(names.begin(), names.end(), name) != names.end()
        || std::any_of(families.begin(), families.end(), [&](const char* family) { return name.starts_with(family); });
}

/// Whether the two lanes on one side of `lane` step evenly down to 0 at it.
bool continuesRun(const Request& request, int lane)
{
    for (const int step : {1, -1}) {
        const int far = lane + 2 * step;
        const Address near = far >= 0 && far < tracedLanes ? request.addresses[lane + step] : 0;
        if (near && request.addresses[far] == 2 * near)
            return true;
    }
    return false;
}

void inferSharedLanes(Record& record, Notes& notes)
{
    Request& request = record.request;
    // The whole warp runs a matrix instruction.
    const LaneMask zeros = ~request.mask & laneRun(0, tracedLanes);
    for (int lane : Lanes(zeros))
        request.mask |= request.instruction.matrices || continuesRun(request, lane) ? laneBit(lane) : 0;
    record.guessed = request.mask != laneRun(0, tracedLanes);
    // Without any active lane there would be no record.
    request.mask = std::max<LaneMask>(request.mask, 1);
    if (record.guessed)
        notes.add(sharedZeros, record.line);
}

LaneMask firstOfEachAddress(const Request& request)
{
    DistinctKeys<maxLanes> addresses;
    LaneMask firsts = 0;
    for (int lane : Lanes(request.mask)) {
        if (addresses.insert(request.addresses[lane]).isNew)
            firsts |= laneBit(lane);
    }
    return firsts;
}

void dropStrayLanes(Record& record, Notes& notes)
{
    constexpr Address firstMapped = 65536;
    for (int lane : Lanes(record.request.mask)) {
        if (record.request.addresses[lane] < firstMapped) {
            record.request.mask &= ~laneBit(lane);
            record.guessed = true;
        }
    }
    if (record.guessed)
        notes.add(strayAddresses, record.line);
}

} // namespace

Opcode decodeOpcode(std::string_view mnemonic)
{
    using enum Space;
    using enum Operation;
    using enum Opcode::Kind;
    static constexpr std::array<std::pair<std::string_view, Opcode>, 17> known{{
        {"LDG", {Access, {Global, Load}}},
        {"STG", {Access, {Global, Store}}},
        {"LDS", {Access, {Shared, Load}}},
        {"STS", {Access, {Shared, Store}}},
        {"LDSM", {Access, {Shared, Load, 16, 1}}},
        {"STSM", {Access, {Shared, Store, 16, 1}}},
        {"LDGSTS", {Copy, {Global, Load}}},
        {"LDL", {Access, {Local, Load}}},
        {"STL", {Access, {Local, Store}}},
        {"LD", {Generic, {Global, Load}}},
        {"ST", {Generic, {Global, Store}}},
        {"ATOM", {Generic, {Global, Atomic}}},
        {"ATOMG", {Access, {Global, Atomic}}},
        {"ATOMS", {Access, {Shared, Atomic}}},
        {"RED", {Access, {Global, Atomic}}},
        {"REDG", {Access, {Global, Atomic}}},
        {"LDGMC", {Access, {Global, Load}}},
    }};
    const auto nextPart = [&] {
        const auto size = static_cast<std::size_t>(std::find(mnemonic.begin(), mnemonic.end(), '.') - mnemonic.begin());
        const std::string_view part = mnemonic.substr(0, size);
        mnemonic.remove_prefix(std::min(size + 1, mnemonic.size()));
        return part;
    };
    const std::string_view name = nextPart();
    const auto found = std::find_if(known.begin(), known.end(), [&](auto& entry) { return entry.first == name; });
    if (found == known.end())
        return {isUnmodelled(name) ? Unmodelled : Unknown};

    Opcode opcode = found->second;
    int width = 0;
    while (!mnemonic.empty()) {
        const std::string_view modifier = nextPart();
        opcode.countsLanes |= modifier == "POPC";
        opcode.spins |= modifier == "SPIN";
        if (!opcode.instruction.matrices)
            width = std::max(width, widthOf(modifier));
        else if (modifier == "2" || modifier == "4")
            opcode.instruction.matrices = modifier[0] - '0';
    }
    if (width)
        opcode.instruction.width = width;
    return opcode;
}

std::string_view mnemonicOf(std::string_view sass)
{
    Cursor cursor(trimmed(sass));
    const std::string_view first = cursor.word();
    const std::string_view mnemonic = first.starts_with('@') ? cursor.word() : first;
    return mnemonic.substr(0, mnemonic.find(';'));
}

bool isCountable(const Opcode& opcode, std::string_view mnemonic, std::int64_t line, Notes& notes)
{
    if (opcode.kind != Opcode::Kind::Unknown && opcode.kind != Opcode::Kind::Unmodelled)
        return true;
    notes.add(opcode.kind == Opcode::Kind::Unknown ? unknownOpcodes : unmodelledOpcodes, line, inQuotes(mnemonic));
    return false;
}

void finishRecord(Batch& batch, const Opcode& opcode, bool maskKnown)
{
    Record& record = batch.records().back();
    Request& request = record.request;
    request.instruction = opcode.instruction;
    Address least = ~Address{0};
    Address most = 0;
    if (!maskKnown) {
        for (int lane = 0; lane < tracedLanes; ++lane)
            request.mask |= LaneMask{request.addresses[lane] != 0} << lane;
    }
    if (!maskKnown || opcode.kind == Opcode::Kind::Copy) {
        for (int lane : Lanes(request.mask)) {
            least = std::min(least, request.addresses[lane]);
            most = std::max(most, request.addresses[lane]);
        }
    }
    if (opcode.kind == Opcode::Kind::Copy && most < leastPointer)
        request.instruction = {Space::Shared, Operation::Store, opcode.instruction.width};

    if (!maskKnown && request.instruction.space == Space::Shared)
        inferSharedLanes(record, batch.notes);
    else if (!maskKnown && least < leastPointer && most >= leastPointer)
        dropStrayLanes(record, batch.notes);
    if (opcode.countsLanes)
        request.mask = firstOfEachAddress(request);
    if (opcode.spins)
        batch.notes.add(spinningAtomics, record.line);
    if (!request.addressingLanes()) {
        batch.sawIdleRequest = true;
        batch.dropLast();
    } else if (opcode.kind == Opcode::Kind::Generic) {
        record.guessed = true;
        batch.notes.add(genericAccesses, record.line);
    }
}

} // namespace coalescope::tracing
