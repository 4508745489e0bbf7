dependencies: [{role: dep, dp: dp}]
