#pragma once

#include "model/workloads/report.h"

#include <QWidget>

class QSortFilterProxyModel;
class QTableView;

namespace coalescope {

/// Every access with its totals, worst first until the user sorts otherwise.
class AccessTable : public QWidget {
    Q_OBJECT

public:
    explicit AccessTable(QWidget* parent = nullptr);

    void setReport(const Report& report);
    void setCurrent(std::optional<int> access);

signals:
    void selected(const coalescope::Selection& selection);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    class Model;

    Model* m_model;
    QSortFilterProxyModel* m_sorted;
    QTableView* m_table;
    bool m_following = false;
};

} // namespace coalescope
