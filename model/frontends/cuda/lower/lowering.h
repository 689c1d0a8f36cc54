// Lowering walks the syntax tree once and writes the flat program through the Builder. On the way it resolves names and
// types, inlines every call and unrolls constant loops. Start reading at Statements::lower and Expressions::lower.

#pragma once

#include "model/frontends/cuda/lower/calls.h"
#include "model/frontends/cuda/lower/constants.h"
#include "model/frontends/cuda/lower/conversions.h"
#include "model/frontends/cuda/lower/expressions.h"
#include "model/frontends/cuda/lower/hostrules.h"
#include "model/frontends/cuda/lower/identifiers.h"
#include "model/frontends/cuda/lower/initializers.h"
#include "model/frontends/cuda/lower/inliner.h"
#include "model/frontends/cuda/lower/library.h"
#include "model/frontends/cuda/lower/loops.h"
#include "model/frontends/cuda/lower/operators.h"
#include "model/frontends/cuda/lower/statements.h"
#include "model/frontends/cuda/lower/variables.h"
#include "model/frontends/cuda/storage/storage.h"

#include <cstdint>
#include <functional>
#include <memory>

namespace coalescope::cuda {

/// All the parts of one pass. It has no logic of its own, and is used once.
struct Lowering final : private CodeEvaluator, Storage {
    using LibraryMaker = std::unique_ptr<Library> (*)(Lowering&);

    /// `hostRules` is for Mode::Host alone.
    Lowering(Compilation& shared, Mode passMode, const LaunchSize& size, LibraryMaker makeLibrary,
             HostRules* hostRules = nullptr);
    Lowering(const Lowering&) = delete;
    Lowering& operator=(const Lowering&) = delete;
    ~Lowering() override = default;

    HostRules* host;
    std::unique_ptr<Library> library;

    Constants constants{*this};
    Identifiers identifiers{*this};
    Expressions expressions{*this};
    Operators operators{*this};
    Conversions conversions{*this};
    Initializers initializers{*this};
    Variables variables{*this};
    Calls calls{*this};
    Inliner inliner{*this};
    Statements statements{*this};
    Loops loops{*this};

private:
    Value expression(const Node& node) override { return expressions.lower(node); }
    Value constantExpression(const Node& node) override;
    std::int64_t integerConstant(const Node& node) override { return constants.integer(node); }
    Value constantVariable(VariableNode declaration) override;
    Value globalVariable(VariableNode declaration, const Node& name) override
    {
        return variables.defineGlobal(declaration, name);
    }
    Value memberOf(const Value& self, const Field& field, const Node& name) override
    {
        return places.field(places.dereference(self, name), field, name);
    }
    Value convert(const Value& value, const Type* to, const Node& node) override
    {
        return conversions.convert(value, to, node);
    }
    const Type* typeOfExpression(const Node& node) override { return expressions.typeOf(node); }
    void tryOut(const std::function<void()>& action) override;
    bool isUndeclared(const Node& node) override { return identifiers.isUndeclared(node); }
};

} // namespace coalescope::cuda
