#pragma once

#include "model/inputs/tile/placedtile.h"
#include "model/workloads/report.h"
#include "views/controls/edit.h"

#include <QEvent>
#include <QObject>
#include <QWidget>

#include <optional>
#include <string>
#include <vector>

class QFrame;
class QLabel;
class QVBoxLayout;

namespace coalescope {

class ExpressionEdit;

/// The accesses of a tile, each on a card with its verdict.
class TileUseList : public QWidget {
    Q_OBJECT

public:
    explicit TileUseList(QWidget* parent = nullptr);

    void setUses(const std::vector<TileUse>& uses);
    /// Without a report, the verdicts are hidden.
    void setResult(const PlacedTile& tile, const Report* report, std::optional<int> shown);
    /// It is shown on the card that its place names.
    void setError(const InputError* error);

signals:
    void edited(const coalescope::Edit& edit);
    void picked(int index);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Card {
        QFrame* frame;
        ExpressionEdit* text;
        QLabel* note;
        QLabel* badge;
    };

    void addCard();
    void addUse(const std::string& text);

    QVBoxLayout* m_column;
    std::vector<Card> m_cards; ///< those beyond the uses are hidden
};

} // namespace coalescope
