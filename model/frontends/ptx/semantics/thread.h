#pragma once

// What PTX instructions mean, as steps of the flat program. Whole files and CUDA's inline assembly share this folder,
// and each keeps its registers in its own way.

#include "model/frontends/ptx/syntax/module.h"
#include "model/program/ir/builder.h"

namespace coalescope::ptx {

using ir::Builder;
using ir::constant;
using ir::Op;
using ir::Operand;
using ir::Scalar;

/// The state that an instruction reads.
class Thread {
public:
    virtual ~Thread() = default;

    virtual Builder& builder() = 0;
    /// A register, a number, a variable's address, or a sum of them.
    Operand read(const Term& term, Scalar type);
    /// 1 for a statement without a guard.
    Operand guardOf(const Statement& statement);
    bool isPredicate(const Term& term) { return term.is(Term::Kind::Register) && lookUp(term).type == Scalar::Bool; }
    virtual Operand lane() = 0;
    /// For a result that is not computed.
    virtual Operand unknownResult(const Statement& statement) = 0;

protected:
    struct Held {
        Operand value;
        Scalar type = Scalar::I64;
    };

    /// For a Register, a Variable or a Name.
    virtual Held lookUp(const Term& term) = 0;
};

/// The same bits as another type, or as many of them as fit.
Operand retyped(Builder& builder, Operand value, Scalar from, Scalar to);

} // namespace coalescope::ptx
