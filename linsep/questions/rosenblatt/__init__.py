"""What can Rosenblatt's machine of 1958 learn?"""
