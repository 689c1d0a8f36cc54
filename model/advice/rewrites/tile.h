#pragma once

#include "model/advice/subject/edits.h"
#include "model/advice/subject/uses.h"
#include "model/relayout/swizzle.h"

namespace coalescope::advice {

/// A shared array, or a pattern's, seen as rows of elements.
class Tile {
public:
    /// A flat array's row length is read from its subscripts unless it is given. Throws InputError.
    Tile(const Subject& subject, int array, std::optional<std::int64_t> pitch = {});

    std::int64_t pitch() const { return m_pitch; }
    std::int64_t rows() const;
    bool isFlat() const { return m_info.extents.size() < 2; }
    /// The elements at the end of each row that the declaration shows to be padding.
    std::int64_t declaredPadding() const;

    // These throw InputError where the kernel's meaning cannot be assured.
    Change padded(std::int64_t padding) const;
    Change transposed() const;
    Change swizzled(const Swizzle& swizzle) const;

    /// What they do to an element's index.
    using Reindex = std::function<std::int64_t(std::int64_t)>;
    Reindex paddedIndex(std::int64_t padding) const;
    Reindex transposedIndex() const;
    static Reindex swizzledIndex(const Swizzle& swizzle);
    Move moveOf(Reindex reindex) const;

private:
    /// The text of a new index, from that of the old one.
    using Formula = std::function<std::string(const std::string&)>;

    // tile.cpp
    std::int64_t writtenPitch() const;
    void applyFormula(Edits& edits, const std::vector<Span>& subscripts, const std::string& name,
                      const Formula& formula) const;
    std::vector<Span> flatSubscripts() const;
    std::string swizzleRows(Edits& edits, const Swizzle& swizzle) const;
    Change checked(std::string title, const Subject& after, const Moves& moves, bool watch) const;
    void requireWholeVectors(std::int64_t elements, std::string_view change) const;
    void noteDynamicSize(Change& change, std::int64_t elements, const std::string& rule) const;

    // tilepadding.cpp
    const Parameter* paddingConstant() const;
    Change withConstant(const Parameter& constant, std::int64_t padding) const;
    Change withLongerRows(std::int64_t padding, const Parameter* replaced) const;
    Change withPaddedIndices(std::int64_t padding, bool inPlace) const;
    bool stretchProduct(Edits& edits, const Mention& mention, std::int64_t padding) const;
    Change checkedPadding(std::string title, const Edits& edits, std::int64_t padding, bool watch) const;

    const Subject& m_subject;
    const Code& m_code;
    int m_array;
    const ArrayInfo& m_info;
    Uses m_uses;
    std::int64_t m_pitch;
};

bool isTile(const Subject& subject, int array);
/// The larger constant factor of a product, such as `PITCH` in `row * PITCH`; null if it has none.
const Node* constantFactor(const Code& code, const Node& product);

} // namespace coalescope::advice
