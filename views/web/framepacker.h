#pragma once

// A page holds thousands of frames that differ little. So each shape and each look is stored once, and an item of a
// frame is a pair of the two. A frame is a list of runs, each from the frame before it or from a pool of all the items
// that were ever new. resources/web/player.js undoes this.

#include "model/json/jsonfield.h"
#include "views/scene/scene.h"

#include <QHash>
#include <QString>

#include <nlohmann/json.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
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

    /// The shapes of one picture, and its hotspots that have partners. `dark` draws the same in the dark theme, and is
    /// asked only for colours that are new.
    Frame frameOf(const Scene& light, const std::function<Scene()>& dark, const Describer& describe);
    /// Pairs of a length and a start: in the pool, or in `before` where the length is negative.
    std::vector<int> runsOf(const Frame& before, const Frame& frame);
    int textIndex(const QString& text);

    /// `forms`, `shapes`, `looks`, `pool` and `texts`.
    Json tables() &&;

private:
    int shapeIndex(const Shape& shape);
    int spotIndex(LaneMask lanes, const QString& tip);

    /// An SVG element with `#` for each of its numbers.
    struct Form {
        int index = 0;
        std::vector<qint64> lastNumbers;
    };

    std::map<std::string, Form> m_forms;
    Json m_shapes = Json::array(); ///< a form, a text, and the numbers in tenths, less those of the form's last shape
    Json m_looks = Json::array();
    Json m_texts = Json::array();
    Frame m_pool;
    std::unordered_map<std::uint64_t, int> m_shapeOfHash;
    std::unordered_map<std::uint64_t, int> m_lookOfHash;
    std::unordered_map<std::uint64_t, std::vector<int>> m_placesInPool; ///< of two items in a row
    QHash<QString, int> m_indexOfText;
};

} // namespace coalescope
