subdir('fcm')
subdir('forest')
subdir('search')
subdir('svm')
