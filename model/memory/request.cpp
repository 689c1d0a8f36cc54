#include "model/memory/request.h"

#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope {

std::string_view nameOf(Space space)
{
    constexpr std::array names{"global", "shared", "constant", "local"};
    return names.at(static_cast<std::size_t>(space));
}

std::string_view nameOf(Operation operation)
{
    constexpr std::array names{"load", "store", "atomic"};
    return names.at(static_cast<std::size_t>(operation));
}

std::optional<Space> spaceNamed(std::string_view name)
{
    for (Space space : allSpaces) {
        if (nameOf(space) == lowered(name))
            return space;
    }
    return std::nullopt;
}

std::optional<Operation> operationNamed(std::string_view name)
{
    for (Operation operation : allOperations) {
        if (nameOf(operation) == lowered(name))
            return operation;
    }
    return std::nullopt;
}

std::string_view Instruction::verb() const
{
    if (matrices)
        return operation == Operation::Load ? "ldmatrix" : "stmatrix";
    return nameOf(operation);
}

std::string Instruction::text() const
{
    if (matrices)
        return fmt::format("{}.x{}", verb(), matrices);
    return fmt::format("{} {}, {} B", nameOf(space), verb(), width);
}

bool Request::operator==(const Request& other) const
{
    if (instruction != other.instruction || mask != other.mask)
        return false;
    for (int lane : Lanes(mask)) {
        if (addresses[lane] != other.addresses[lane])
            return false;
    }
    return true;
}

} // namespace coalescope
