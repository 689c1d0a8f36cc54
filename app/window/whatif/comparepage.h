#pragma once

#include "model/analysis/differences.h"

#include <QWidget>

class QLabel;
class QTableWidget;

namespace coalescope {

class Comparer;
class Document;
class GpuPicker;

/// The further panes of a comparison, and their differences access by access.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    ComparePage(Comparer& comparer, const Document& document, QWidget* parent = nullptr);

private:
    void showPanes(const std::vector<Pane>& panes);
    void showDifferences(const Differences& differences);

    std::vector<std::tuple<QWidget*, QLabel*, GpuPicker*>> m_rows;
    QTableWidget* m_table;
    QLabel* m_proof;
};

} // namespace coalescope
