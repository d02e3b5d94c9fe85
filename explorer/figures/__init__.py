"""Data in; plotly figures, drawings of trees and pieces of HTML out. No score is computed here."""
