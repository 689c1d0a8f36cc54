#pragma once

#include "model/program/ir/kernel.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace coalescope {

struct ArrayCell {
    std::int64_t row = 0;
    std::int64_t column = 0;

    auto operator<=>(const ArrayCell&) const = default;
};

constexpr std::int64_t floorDivided(std::int64_t a, std::int64_t b)
{
    return a / b - (a % b < 0 ? 1 : 0);
}

/// An array as people draw it: rows and columns of cells.
struct ArrayShape {
    enum class Form : std::uint8_t {
        Strip, ///< one row
        Matrix,
        Fields ///< a column for each struct, and a row for each of its fields
    };
    enum class Source : std::uint8_t { Declared, Indices, Given, Addresses };

    std::string name;
    Space space = Space::Global;
    Address origin = 0; ///< as in ArrayInfo
    Address start = 0;
    int elementBytes = 4;
    Form form = Form::Strip;
    Source source = Source::Indices;
    std::int64_t rows = 1;
    std::int64_t columns = 0; ///< of a matrix, its pitch; 0 if nothing touches the array
    std::int64_t padding = 0; ///< the last columns, which hold no data
    std::vector<ArrayField> fields;
    bool isTooSmall = false; ///< it was given, and the kernel reaches beyond it

    /// It may lie outside the array.
    ArrayCell cellAt(Address address) const;
    Address addressOf(ArrayCell cell) const;
    int bytesOf(ArrayCell cell) const;
    /// "A[3][5]", "a[7]" or "m[2].x".
    std::string nameOf(ArrayCell cell) const;
    /// "16 × 16" or "1,024".
    std::string sizeText() const;

    /// Visits the cells that some bytes cover.
    template <typename Visit>
    void forEachCell(Address address, int bytes, Visit visit) const
    {
        if (form != Form::Fields && bytes <= elementBytes)
            return visit(cellAt(address));
        std::optional<ArrayCell> previous;
        for (int offset = 0; offset < bytes; offset += form == Form::Fields ? 1 : elementBytes) {
            const ArrayCell cell = cellAt(address + static_cast<Address>(offset));
            if (std::exchange(previous, cell) != cell)
                visit(cell);
        }
    }
};

/// How a request's lanes lie in the array: "walks down a column". Empty if there is no plain way to say it.
std::string walkOf(const ArrayShape& array, const Request& request);

} // namespace coalescope
