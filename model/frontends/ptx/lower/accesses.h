#pragma once

#include "model/frontends/ptx/lower/memoryvalues.h"
#include "model/frontends/ptx/semantics/effect.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace coalescope::ptx {

/// Lowers the instructions that make requests, and keeps the log that the passes need about them. Each function is for
/// the lanes that its statement's guard lets through, and returns the results.
class Accesses {
public:
    Accesses(const Arrays& arrays, const RegisterUses& uses, Registers& registers, MemoryValues& values,
             SourceLines& lines, const Kernel& kernel, bool merges);

    Results plain(const Statement& statement);
    void fragment(const Statement& statement);
    void asynchronousCopy(const Statement& statement);

    /// For any statement that has a guard.
    void noteUse(const Statement& statement, Operand guard);

    ir::AccessLog takeLog() { return std::move(m_log); }

private:
    /// One request.
    struct Movement {
        const Term& address;
        Operand pointer;
        Instruction instruction;
        ActingLanes acting = ActingLanes::All;
        int part = 0;
    };

    struct Piece {
        int offset = 0;
        int bytes = 0;
    };

    /// A generic address makes a request in each space that a lane is in.
    void inEachSpace(const Statement& statement, const Term& address, const std::function<void(Space, Operand)>& act);
    void request(const Statement& statement, const Movement& movement);
    Movement atomicOf(const Statement& statement, const PlainAccess& access, Movement movement);
    /// The requests that the assembler makes of a load, which are fewer or narrower if some of it is never used.
    /// Without
    /// merging it is left whole, with a warning.
    std::vector<Piece> piecesOf(const Statement& load, int bytes);

    void doubt(const Statement& statement, Diagnostic::Kind kind, const std::string& cause);

    const Arrays& m_arrays;
    const RegisterUses& m_uses;
    Registers& m_registers;
    MemoryValues& m_values;
    SourceLines& m_lines;
    const Kernel& m_kernel;
    Builder& m_builder;
    bool m_merges;
    ir::AccessLog m_log;
    std::map<int, ir::Span> m_guardedUses; ///< the load of each register whose uses all have one guard
    std::map<std::tuple<ir::Span, std::vector<ir::Span>, int, Space, Operation>, int> m_written;
};

} // namespace coalescope::ptx
