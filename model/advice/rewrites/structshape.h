#pragma once

#include "model/advice/subject/edits.h"

namespace coalescope::advice {

/// A plain struct, a CUDA vector or a scalar, as it is declared.
struct StructShape {
    struct Member;

    std::string type; ///< as it can be written at file scope
    std::vector<Member> members; ///< none for a scalar
    const Node* definition = nullptr; ///< null for a scalar or a vector

    bool isScalar() const { return members.empty(); }
    const Member* member(std::string_view name) const;
    /// The scalars in it, up to a count that no supported struct reaches.
    std::int64_t scalars() const;
};

struct StructShape::Member {
    std::string name;
    StructShape shape;
    std::vector<std::string> extents; ///< as written
    std::int64_t count = 1;
};

/// Throws InputError for what cannot be taken apart field by field: unions, bit fields, templates and the like.
StructShape shapeOf(const Code& code, const Node& type);
/// The type of one element of an array or behind a pointer.
const Node& elementTypeOf(VariableNode variable);
/// "unsigned char" for uchar3.
std::string componentOf(const std::string& vector);

/// Defines, above the function at `offset`, a template that holds an array for each scalar of `shape`, with `get` and
/// `set` for whole values. Returns its name. A definition that is there already is used again.
std::string defineArraysOf(const StructShape& shape, const Code& code, Edits& edits, std::uint32_t offset);

} // namespace coalescope::advice
