#pragma once

// A PTX file as the parser leaves it. Names are resolved, so a register, a variable or a label is a number. It views
// the text, which must outlive it.

#include "model/program/ir/scalar.h"
#include "model/support/error.h"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::ptx {

namespace limits {

// docs/limits.md lists these.
constexpr std::size_t textBytes = std::size_t{32} << 20;
constexpr std::size_t statements = 200'000; ///< of a kernel, with its calls inlined
constexpr std::size_t operands = 1024; ///< in one list
constexpr int nesting = 64; ///< of braces and of calls
constexpr int branchDepth = 2000; ///< branches and loops that are open at once
constexpr std::int64_t variableBytes = std::int64_t{1} << 40;
constexpr std::size_t followedBytes = 1 << 16; ///< of an initializer
constexpr std::int64_t followedLocalBytes = 1 << 12;

} // namespace limits

/// An operand, or a part of one.
struct Term {
    enum class Kind : std::uint8_t {
        Register,
        Variable,
        Label,
        Number,
        Name, ///< a special register, a function, `_`, or something that nothing declares
        Sum, ///< of its `parts`, as in `table+16`
        Address, ///< the same in brackets
        List ///< `{a, b}`, `(a, b)` or `a|b`
    };

    Kind kind = Kind::Name;
    bool isNegated = false; ///< by `!`
    ir::Scalar numberType = ir::Scalar::I64;
    std::int64_t value = 0; ///< the bits of a number, or the index of a register, a variable or a label
    std::string_view text = {};
    std::vector<Term> parts = {};

    bool is(Kind wanted) const { return kind == wanted; }
    int index() const { return static_cast<int>(value); }
    /// The members of a list, or else itself.
    std::span<const Term> members() const { return is(Kind::List) ? std::span(parts) : std::span(this, 1); }
    /// Calls `visit` with each register in it.
    void forEachRegister(const std::function<void(int)>& visit) const;
};

/// A type in an opcode or a declaration.
struct DataType {
    std::string_view name;
    int bytes = 4;
    std::optional<ir::Scalar> scalar; ///< nothing if its values are not computed, as those of `f16`

    bool isInteger() const { return scalar && !ir::isFloat(*scalar); }
};

std::optional<DataType> dataTypeNamed(std::string_view name);

/// One instruction: `@!p ld.global.v2.f32 {%f1, %f2}, [%rd1+16]`.
struct Statement {
    std::string_view opcode; ///< "ld.global.v2.f32"
    std::optional<Term> guard = {};
    std::vector<Term> operands = {};
    std::string_view text = {}; ///< all of it, as written
    int line = 0;
    int column = 0;
    int origin = -1; ///< index into `Module::origins`; -1 without line information

    /// "ld".
    std::string_view name() const { return opcode.substr(0, opcode.find('.')); }
    /// Whether the opcode has one of these words, which have a space between each two. `shared::cta` is `shared`.
    bool has(std::string_view words) const;
    /// The words after the name.
    std::vector<std::string_view> qualifiers() const;
    /// Those among them that are types, in their order.
    std::vector<DataType> types() const;
    /// The 4 of `.v4` or `.x4`, for that letter; 1 if there is none.
    int count(char letter) const;
    /// Throws InputError if it has too few.
    const Term& operand(std::size_t position) const;
    /// What it assigns: the members of its first operand, unless it is an instruction that only reads that.
    std::span<const Term> results() const;
    /// The other operands.
    std::span<const Term> inputs() const;
    Place place() const { return {{}, line, column, static_cast<int>(opcode.size())}; }
    [[noreturn]] void fail(const std::string& cause) const { throw InputError(cause, place()); }
};

/// Memory, or a parameter, that has a name.
struct Variable {
    enum class Space : std::uint8_t { Global, Shared, Constant, Local, Parameter };

    std::string_view name;
    Space space = Space::Global;
    DataType type = {};
    std::int64_t bytes = 0; ///< 0 for an array without a size
    int alignment = 1;
    bool isArray = false;
    bool isPointer = false; ///< a parameter with `.ptr`
    std::optional<std::vector<std::uint8_t>> initial = {}; ///< the bytes after these are 0
    int line = 0;
};

/// The statements of a function, with what their numbers refer to.
struct Body {
    std::vector<Statement> statements;
    std::vector<ir::Scalar> registers; ///< each is Bool, or a signed integer of its size
    std::vector<int> labels; ///< the statement that each stands before
    std::map<int, std::vector<int>> branchTargets; ///< the labels of a table, by its own
};

struct Function {
    std::string_view name;
    bool isEntry = false;
    int line = 0;
    std::vector<Term> parameters = {}; ///< variables or registers
    std::vector<Term> results = {};
    /// The numbers after `.reqntid`, `.maxnreg` and their kin.
    std::map<std::string_view, std::vector<std::int64_t>> directives = {};
    Body body = {};
    int origin = -1; ///< of its first `.loc`
};

/// A place in the source, and then the calls that were inlined on the way to it.
struct Origin {
    std::int64_t file = 0; ///< a key of `Module::files`
    std::int64_t line = 0;
    int column = 0;
    int caller = -1; ///< index into `Module::origins`
    std::string_view callerComment = {}; ///< Triton gives the outermost call only here, as "file.py:12:28"
};

struct Module {
    std::vector<Function> functions; ///< those that have a body
    std::vector<Variable> variables;
    std::vector<Origin> origins;
    std::map<std::int64_t, std::string> files;
    std::string_view target; ///< "sm_90a"

    const Function* findFunction(std::string_view name) const;
};

} // namespace coalescope::ptx
