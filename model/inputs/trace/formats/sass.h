#pragma once

#include "model/inputs/trace/records/reader.h"

/// What the tracers of NVIDIA machine code have in common.
namespace coalescope::tracing {

constexpr int tracedLanes = 32;

struct Opcode {
    enum class Kind {
        Access, ///< `instruction` says it all
        Generic, ///< the address tells the space
        Copy, ///< from global to shared memory, with a record for each side
        Unmodelled, ///< its addresses are not those of lanes
        Unknown
    };

    Kind kind = Kind::Unknown;
    Instruction instruction;
    bool countsLanes = false; ///< POPC.INC: one lane adds for all that have its address
    bool spins = false; ///< CAST.SPIN: a turn of a compare-and-swap loop
};

/// For a dotted mnemonic, such as "LDG.E.64.SYS".
Opcode decodeOpcode(std::string_view mnemonic);
/// "LDS.64" for "@!P1 LDS.64 R2, [R7+0x8] ;".
std::string_view mnemonicOf(std::string_view sass);
/// Notes an opcode that is unknown or not modelled.
bool isCountable(const Opcode& opcode, std::string_view mnemonic, std::int64_t line, Notes& notes);

/// Gives the batch's last record its instruction, where the trace does not say where shared memory lies.
/// With `maskKnown` false, the lanes are told from the addresses, which are 0 for an inactive lane.
/// Drops the record if no lane is active.
void finishRecord(Batch& batch, const Opcode& opcode, bool maskKnown);

} // namespace coalescope::tracing
