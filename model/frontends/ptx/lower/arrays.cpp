#include "model/frontends/ptx/lower/arrays.h"

#include "model/frontends/ptx/lower/names.h"
#include "model/frontends/ptx/semantics/effect.h"
#include "model/memory/elementtype.h"
#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace coalescope::ptx {

namespace {

ElementType elementOf(const std::optional<DataType>& type)
{
    const int bytes = type ? type->bytes : 4;
    if (type && type->scalar && isFloat(*type->scalar))
        return elementTypeNamed(bytes == 4 ? "float" : "double");
    constexpr std::array names{"char", "half", "int", "long long", "int4"};
    return elementTypeNamed(names.at(static_cast<std::size_t>(std::countr_zero(static_cast<unsigned>(bytes)))));
}

Space spaceOfVariable(const Variable& variable)
{
    return variable.space == Variable::Space::Parameter ? Space::Global
                                                        : allSpaces.at(static_cast<std::size_t>(variable.space));
}

} // namespace

Arrays::Arrays(const Module& module, const Body& body, const Pointers& pointers, Arguments& arguments,
               const KernelOptions& options, Builder& builder)
    : m_pointers(pointers)
{
    if (pointers.all().size() > ir::limits::arrays)
        throw LimitError(fmt::format("the kernel has more than the limit of {} arrays", grouped(ir::limits::arrays)));
    std::map<Root, Usage> usages = usagesIn(body);
    std::vector<Root> roots(pointers.all().begin(), pointers.all().end());
    // Dynamic shared memory lies behind all the rest.
    std::ranges::stable_partition(roots, [&](const Root& root) { return module.variables[root.variable].bytes > 0; });
    for (const Root& root : roots) {
        const Variable& variable = module.variables[root.variable];
        const bool isArgument = variable.space == Variable::Space::Parameter;
        const ElementType element
            = findElementType(isArgument ? arguments.pointeeOf(root) : "").value_or(elementOf(usages[root].narrowest));
        Entry entry{{.name = isArgument ? arguments.nameOf(root) : plainNameOf(demangled(variable.name)),
                     .space = spaceOfVariable(variable),
                     .elementType = element.name,
                     .elementBytes = element.bytes}};
        entry.isWritten = usages[root].isWritten;
        if (entry.info.space == Space::Global)
            entry.info.start = entry.info.origin
                = static_cast<Address>(ir::regionStart(ir::firstGlobalRegion + size()));
        if (isArgument) {
            const auto [offset, taint] = arguments.offsetOf(root, element.bytes);
            entry.info.start += static_cast<Address>(offset);
            entry.address = builder.atStart(Op::Given, static_cast<std::int64_t>(entry.info.start), taint);
        } else {
            placeVariable(entry, variable, options);
        }
        m_indices[root] = size();
        m_entries.push_back(std::move(entry));
    }
}

void Arrays::placeVariable(Entry& entry, const Variable& variable, const KernelOptions& options)
{
    ArrayInfo& info = entry.info;
    entry.variable = &variable;
    entry.isDynamic = info.space == Space::Shared && variable.bytes == 0;
    if (info.space != Space::Global) {
        std::uint64_t& used = m_bytesUsed.at(static_cast<std::size_t>(info.space));
        const int alignment = entry.isDynamic ? std::max(variable.alignment, 16) : variable.alignment;
        info.start = static_cast<Address>(roundedUp(static_cast<std::int64_t>(used), alignment));
        used = entry.isDynamic ? used : info.start + static_cast<std::uint64_t>(variable.bytes);
        if (used > INT32_MAX)
            throw InputError(fmt::format("the arrays in {} memory are larger than 2 GiB", nameOf(info.space)),
                             {{}, variable.line});
    }
    const auto bytes
        = entry.isDynamic ? static_cast<std::int64_t>(options.dynamicSharedBytes.value_or(0)) : variable.bytes;
    if (bytes > 0)
        info.extents = {roundedUp(bytes, info.elementBytes) / info.elementBytes};
    entry.address = constant(static_cast<std::int64_t>(info.start));
}

std::map<Root, Arrays::Usage> Arrays::usagesIn(const Body& body) const
{
    std::map<Root, Usage> usages;
    for (const Statement& statement : body.statements) {
        const std::vector<DataType> types = statement.types();
        for (const Term& operand : statement.operands) {
            if (!operand.is(Term::Kind::Address) || statement.name() == "mbarrier")
                continue;
            for (const Root& root : m_pointers.targetsOf(operand)) {
                Usage& usage = usages[root];
                usage.isWritten |= &operand == statement.operands.data() || statement.name() == "atom";
                if (!types.empty() && (!usage.narrowest || types.back().bytes < usage.narrowest->bytes))
                    usage.narrowest = types.back();
            }
        }
    }
    return usages;
}

const Arrays::Entry* Arrays::find(const Root& root) const
{
    const auto found = m_indices.find(root);
    return found == m_indices.end() ? nullptr : &m_entries[found->second];
}

std::set<Space> Arrays::spacesOf(const Term& address) const
{
    std::set<Space> spaces;
    for (const Root& root : m_pointers.targetsOf(address))
        spaces.insert(find(root)->info.space);
    if (!spaces.empty())
        return spaces;
    // It has come a way that was not followed, so it may be in any.
    for (const Entry& entry : m_entries)
        spaces.insert(entry.info.space);
    spaces.insert(Space::Global);
    return spaces;
}

int Arrays::arrayOf(const Term& address, Space space) const
{
    std::vector<int> candidates;
    for (const Root& root : m_pointers.targetsOf(address)) {
        if (find(root)->info.space == space)
            candidates.push_back(m_indices.at(root));
    }
    const bool mayBeAny = candidates.empty() && space != Space::Global;
    for (int index = 0; mayBeAny && index < size(); ++index) {
        if (m_entries[index].info.space == space)
            candidates.push_back(index);
    }
    return candidates.size() == 1 ? candidates.front() : -1;
}

} // namespace coalescope::ptx
