"""From words at their places on a page to what a person reads: columns, paragraphs, headings, tables."""
