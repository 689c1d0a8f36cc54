#pragma once

#include <QDialog>

class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace coalescope {

class ManualView;

/// The manual, with its contents beside it. The main window stays usable, so that a guide can be followed.
class ManualWindow : public QDialog {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    void turnTo(const QUrl& page);

private:
    void listPages();
    void showPlace();

    QListWidget* m_contents;
    QLineEdit* m_search;
    QLabel* m_notFound;
    QPushButton* m_back;
    ManualView* m_view;
};

} // namespace coalescope
