#pragma once

#include "model/frontends/ptx/syntax/module.h"

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace coalescope::ptx {

/// The names that are in sight while a file is parsed. A pair of braces is a scope.
class NameScopes {
public:
    /// Registers and labels go into `body` from here on.
    void beginBody(Body& body);
    /// Gives each use of a label its number. Throws InputError for a branch to one that is not there.
    void endBody();
    void open();
    void close();
    int depth() const { return static_cast<int>(m_open.size()); }

    Term declareRegister(std::string_view name, ir::Scalar type);
    /// `%r<9>`. Each gets its number when it is first used.
    void declareRegisters(std::string_view prefix, std::int64_t count, ir::Scalar type);
    Term declareVariable(std::string_view name, int index);
    /// It stands before the next statement.
    int declareLabel(std::string_view name);
    /// Says which scope the statement that is added next stands in.
    void noteStatement() { m_scopeOfStatement.push_back(m_open.back()); }
    void declareTable(std::string_view name, std::vector<std::string_view> labels);

    /// A Name if nothing declares it.
    Term find(std::string_view name);
    /// For a result that nothing declares, as when one `asm` uses a register of another.
    Term declareInBody(std::string_view name);

private:
    struct Family {
        std::int64_t count;
        ir::Scalar type;
    };

    struct Scope {
        int parent = -1;
        std::map<std::string_view, Term> names = {};
        std::map<std::string_view, Family> families = {};
        std::map<std::string_view, int> labels = {};
    };

    struct Table {
        int label;
        int scope;
        std::vector<std::string_view> targets;
    };

    Term addRegister(Scope& scope, std::string_view name, ir::Scalar type);
    int labelNamed(std::string_view name, int scope, const Place& use) const;

    std::vector<Scope> m_scopes{1};
    std::vector<int> m_open{0};
    Body* m_body = nullptr;
    std::vector<int> m_scopeOfStatement;
    std::vector<Table> m_tables;
};

} // namespace coalescope::ptx
