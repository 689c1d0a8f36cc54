#pragma once

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace coalescope {

class Document;
class FixSearch;
struct Fix;

/// Offers each fix that the search has found on a card.
class FixList : public QWidget {
    Q_OBJECT

public:
    FixList(FixSearch& search, const Document& document, QWidget* parent = nullptr);

private:
    void showFixes();
    QWidget* makeCard(const Fix& fix);

    FixSearch& m_search;
    const Document& m_document;
    QLabel* m_status;
    QLabel* m_notes;
    QVBoxLayout* m_cards;
};

} // namespace coalescope
