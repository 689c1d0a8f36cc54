#pragma once

#include "model/memory/architecture.h"
#include "model/memory/counts.h"

namespace coalescope {

/// Lanes that the hardware serves together.
struct Turn {
    LaneMask members = 0; ///< the lane group, active or not
    LaneMask lanes = 0; ///< those of them that take part
    int round = 0; ///< atomics on one address, and the words of a wide local access, take several rounds
};

/// One transaction.
struct Transfer {
    Address address = 0;
    int bytes = 0;
    LaneMask lanes = 0;
    int segmentBytes = 0; ///< its size before it shrank
    bool alone = false; ///< its group did not coalesce, so this lane pays for itself
    int turn = 0;
    int usedBytes = 0;
};

/// One bank's work in one wavefront.
struct BankVisit {
    int bank = 0;
    Address address = 0; ///< of the first lane's word
    LaneMask lanes = 0;
};

struct Wavefront {
    int turn = 0;
    int pass = 0; ///< within the turn; every pass after the first is a conflict
    LaneMask lanes = 0;
    std::vector<BankVisit> visits;
};

/// Bytes that one lane touches. A wide local access has several pieces per lane.
struct Piece {
    int lane = 0;
    Address address = 0;
    int bytes = 0;
};

/// All that an architecture does to serve one request. Every sentence and picture of a request comes from this.
struct Service {
    Request request;
    int warpSize = 32;
    int lineBytes = 128;
    Counts counts;
    std::vector<Piece> pieces;
    std::vector<Turn> turns;

    std::optional<TransferRule> transferRule; ///< one of the two rules is set
    std::vector<Transfer> transfers;

    std::optional<BankRule> bankRule;
    std::vector<Wavefront> wavefronts;
    bool merged = false; ///< lanes read in pairs, so the groups were joined

    const Evidence& evidence() const { return transferRule ? transferRule->evidence : bankRule->evidence; }
};

} // namespace coalescope
