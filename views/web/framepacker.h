#pragma once

// A page holds thousands of frames that differ little. So each shape and each look is stored once, an item of a frame
// is a pair of the two, and a frame is written as what it keeps of the frame before and what it adds.
// resources/web/player.js undoes this.

#include "model/json/jsonfield.h"
#include "views/scene/scene.h"

#include <QHash>
#include <QString>
#include <nlohmann/json.hpp>

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

namespace coalescope {

class FramePacker {
public:
    struct Item {
        int shape = 0;
        int look = 0;

        bool operator==(const Item&) const = default;
    };
    using Frame = std::vector<Item>;
    using Describer = std::function<QString(const Hotspot& spot)>;

    /// The shapes of one picture in both themes, and its hotspots that have partners.
    Frame frameOf(const Scene& light, const Scene& dark, const Describer& describe);
    /// Pairs of numbers: a shape and a look, or minus a length and where that run starts in `before`.
    static std::vector<int> changes(const Frame& before, const Frame& frame);
    int textIndex(const QString& text);

    /// `shapes`, `looks` and `texts`.
    Json tables() &&;

private:
    int shapeIndex(const Shape& shape);
    int paintIndex(const Shape& light, const Shape& dark);
    int spotIndex(LaneMask lanes, const QString& tip);

    Json m_shapes = Json::array();
    Json m_looks = Json::array();
    Json m_texts = Json::array();
    std::unordered_map<std::uint64_t, int> m_shapeOfHash;
    std::unordered_map<std::uint64_t, int> m_lookOfHash;
    QHash<QString, int> m_indexOfText;
};

} // namespace coalescope
