#pragma once

#include <QTextBrowser>
#include <QUrl>

#include <vector>

namespace coalescope {

/// Shows one page of the manual, follows its links, and remembers the way back.
class ManualView : public QTextBrowser {
    Q_OBJECT

public:
    explicit ManualView(QWidget* parent = nullptr);

    /// A fragment names the heading to start at.
    void open(const QUrl& url);
    /// Without a fragment.
    const QUrl& page() const { return m_page; }
    bool canGoBack() const { return !m_trail.empty(); }
    void goBack();
    /// Selects the next place where the manual has these words, on this page or another. False if it has none.
    bool findInManual(const QString& words);

signals:
    void moved();

protected:
    void changeEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Visit {
        QUrl page;
        int scroll = 0;
    };

    void load(const Visit& visit);
    void fitColumn();

    QUrl m_page;
    std::vector<Visit> m_trail;
};

} // namespace coalescope
