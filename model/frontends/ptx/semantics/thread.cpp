#include "model/frontends/ptx/semantics/thread.h"

#include <span>

namespace coalescope::ptx {

Operand retyped(Builder& builder, Operand value, Scalar from, Scalar to)
{
    if (from != to && (isFloat(from) || isFloat(to)))
        return builder.compute(Op::Reinterpret, to, value);
    return builder.convert(value, from, to);
}

Operand Thread::read(const Term& term, Scalar type)
{
    if (term.is(Term::Kind::Number)) {
        // A float stands for its bits in an instruction on bits.
        const bool isConverted = isFloat(type) || type == Scalar::Bool;
        return constant(isConverted ? evaluate(Op::Convert, type, term.value, static_cast<int>(term.numberType))
                                    : wrap(type, term.value));
    }
    if (term.is(Term::Kind::Sum) || term.is(Term::Kind::Address)
        || (term.is(Term::Kind::List) && term.parts.size() == 1)) {
        Operand sum = read(term.parts.front(), type);
        for (const Term& part : std::span(term.parts).subspan(1))
            sum = builder().compute(Op::Add, type, sum, read(part, type));
        return sum;
    }
    const Held held = lookUp(term);
    const Operand value = retyped(builder(), held.value, held.type, type);
    return term.isNegated ? builder().compute(Op::Equal, Scalar::I64, value, constant(0)) : value;
}

Operand Thread::guardOf(const Statement& statement)
{
    return statement.guard ? read(*statement.guard, Scalar::Bool) : constant(1);
}

} // namespace coalescope::ptx
